"""Newsdesk's own article: a JSON object, or a spreadsheet row with the same names."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from newsdesk.articles.incoming import CategoryPath, IncomingArticle
from newsdesk.articles.models import Kind, Status
from newsdesk.exchange.readers.checks import checked, is_withdrawal, whole_number
from newsdesk.exchange.readers.dates import AmbiguousDate, could_be_either, needs_asking, parse_date, shows_day_first
from newsdesk.exchange.readers.fields import LIST_FIELDS, fields_for
from newsdesk.exchange.readers.markup import html_to_text
from newsdesk.exchange.readers.results import AmbiguousDates, BadRow, BadValue, Result, Row, quoted
from newsdesk.taxonomy.matching import levels_of

_KINDS, _STATUSES = frozenset(Kind.values), frozenset(Status.values)
_DATE_FIELDS = ("published", "updated", "embargoed_until")
_NO_VALUE = frozenset({"-", "–", "—", "n/a", "#n/a", "null", "nan", "\\n", "0000-00-00 00:00:00"})
# What pandas writes for no date, and people for no embargo.
_NO_DATE = frozenset({"nat", "no", "none", "false", "0"})
# A backslash keeps a separator in a name, as our own exports write it.
_LIST_SEPARATORS = re.compile(r"(?<!\\)[;|\n]")


@dataclass(frozen=True, slots=True)
class Record:
    """Values under the file's own headings, with the field that each one fills."""

    line: int
    headings: Sequence[str]
    fields: Sequence[str]
    values: Sequence[Any]

    @classmethod
    def of(cls, line: int, mapping: Mapping[str, Any]) -> "Record":
        headings = tuple(mapping)
        return cls(line, headings, fields_for(headings), tuple(mapping.values()))

    def by_field(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for field, value in zip(self.fields, self.values, strict=False):
            if not field or value is None or value == "":
                continue
            if field in LIST_FIELDS:
                found.setdefault(field, []).extend(_as_list(value))
            elif field == "body" and field in found:
                found[field] = f"{_text(found[field], field)}\n\n{_text(value, field)}"
            elif found.setdefault(field, value) != value:
                raise BadValue(f"Two columns give different values for “{field}”.")
        return found

    def rejected(self, reason: str) -> BadRow:
        cells = (value if isinstance(value, str) else _as_cell(value) for value in self.values)
        return BadRow(self.line, reason, tuple(zip(self.headings, cells, strict=False)))


def read_records(from_start: Callable[[], Iterator[Record | Result]], day_first: bool | None) -> Iterator[Result]:
    """Articles from a file's records. Only a date such as 01/02/2026 costs another pass, to learn the order."""
    done = 0
    records = from_start()
    try:
        for record in records:
            yield _result(record, day_first)
            done += 1
        return
    except AmbiguousDate:
        del records
    day_first = _starts_with_the_day(from_start())
    for record in islice(from_start(), done, None):
        yield _result(record, day_first)


def _starts_with_the_day(records: Iterator[Record | Result]) -> bool:
    """What the file's dates prove about their order. Raises `AmbiguousDates` if that leaves one in doubt."""
    orders: set[bool | None] = set()
    question = None
    for record in (record for record in records if isinstance(record, Record)):
        for field, value in zip(record.fields, record.values, strict=False):
            if field in _DATE_FIELDS and isinstance(value, str):
                date = " ".join(value.split())
                orders.add(shows_day_first(date))
                question = question or (AmbiguousDates(record.line, date) if needs_asking(date) else None)
    proven = orders - {None}
    if question and len(proven) != 1:
        raise question
    return proven != {False}


def _result(record: Record | Result, day_first: bool | None) -> Result:
    if not isinstance(record, Record):
        return record
    try:
        return Row(record.line, _article(record, day_first))
    except AmbiguousDate:
        raise
    except BadValue as problem:
        return record.rejected(str(problem))


def _article(record: Record, day_first: bool | None) -> IncomingArticle:
    values = record.by_field()

    def text(field: str) -> str:
        return _text(values[field], field) if field in values else ""

    def detail(field: str) -> str:
        value = text(field).strip()
        return "" if value.casefold() in _NO_VALUE else value

    def date(field: str) -> datetime | None:
        if values.get(field, False) is False or (written := detail(field)).casefold() in _NO_DATE:
            return None
        if day_first is None and could_be_either(" ".join(written.split())):
            raise AmbiguousDate(written)
        return parse_date(written, day_first)

    body = text("body")
    if not body.strip() and "body_html" in values:
        body = html_to_text(text("body_html"))
    kind = detail("kind").casefold() or "news"
    if kind not in _KINDS:
        raise BadValue(f"The kind {quoted(kind)} is not one of news, report and event.")
    # Other systems have a status too ("publish"), which says nothing about review.
    status = "withdrawn" if is_withdrawal(detail("status")) else re.sub("[- ]", "_", detail("status").casefold())
    return checked(
        IncomingArticle(
            title=text("title"),
            body=body,
            external_id=detail("id"),
            url=detail("url"),
            source=detail("source"),
            published=date("published"),
            kind=kind,
            categories=_categories(values.get("categories", ()), detail("parent"), detail("subcategory")),
            hints=tuple(_text(hint, "hints") for hint in values.get("hints", ())),
            wire_version=whole_number(detail("version")),
            updated=date("updated"),
            urgent=detail("urgent").casefold() in ("true", "yes", "1"),
            embargoed_until=date("embargoed_until"),
            states_embargo="embargoed_until" in record.fields,
            withdrawn=status == "withdrawn",
            key=detail("key"),
            status=status if status in _STATUSES else "",
        )
    )


def _categories(names: Sequence[Any], parent: str, subcategory: str) -> tuple[CategoryPath, ...]:
    paths = [path for name in names if (path := _path(name))]
    if parent:
        paths = [(parent, *path) if len(path) == 1 and path != (parent,) else path for path in paths] or [(parent,)]
    if children := [path for name in _as_list(subcategory) if (path := _path(name))]:
        if len(paths) > 1:
            raise BadValue("With several categories, write each subcategory as “Parent > Child”.")
        paths = [(*(paths[0] if paths else ()), *child) for child in children]
    for path in paths:
        if len(path) > 2:
            advice = " Put “;” between categories, not commas." if "," in path[1] else ""
            raise BadValue(f"The category {quoted(' > '.join(path))} has more than two levels.{advice}")
    return tuple(paths)


def _path(name: Any) -> CategoryPath:
    text = _text(name, "categories").strip()
    return () if text.casefold() in _NO_VALUE else tuple(levels_of(text))


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [item for item in value if item is not None]
    if not isinstance(value, str):
        return [value]
    # A list that pandas or a database wrote into one cell.
    if re.match(r"""\[\s*(['"].*['"]\s*)?\]$""", value):
        return [single or double for single, double in re.findall(r"""'([^']*)'|"([^"]*)\"""", _unescaped(value))]
    return [re.sub(r"\\([;|])", r"\1", name) for name in _LIST_SEPARATORS.split(value)]


def _unescaped(text: str) -> str:
    return re.sub(r"\\u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), text)


def _text(value: Any, field: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) and field != "urgent":
        raise BadValue(f"“{field}” must be text, not true or false.")
    if isinstance(value, int | float | datetime):
        return "" if value != value else str(value).removesuffix(".0")
    if field == "body" and isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    if isinstance(value, Mapping) and isinstance(value.get("name"), str):
        return value["name"]
    raise BadValue(f"“{field}” must be text, not a list or an object.")


def _as_cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)
