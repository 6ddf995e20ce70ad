"""JSON Lines and JSON documents, which hold our own records, ninjs items or a JSON Feed."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO, Any

from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.checks import item_result
from newsdesk.exchange.readers.json_feed import read_json_feed
from newsdesk.exchange.readers.ninjs import is_ninjs, ninjs_article
from newsdesk.exchange.readers.records import Record, read_records
from newsdesk.exchange.readers.results import BadRow, BadValue, ReadOptions, Result, UnreadableFile
from newsdesk.exchange.readers.streams import head_of, lines_of, size_of

_ENVELOPES = ("articles", "items", "item", "_items", "data", "results", "posts", "records")
_SPACE = re.compile(r"\s*")
_TOO_DEEP = f"The JSON is nested more than {limits.NESTING} levels deep, which is the limit."
# Line breaks typed straight into a string are against the standard, and harmless.
_DECODER = json.JSONDecoder(strict=False)


def read_json(content: IO[bytes], options: ReadOptions) -> Iterator[Result]:
    encoding = json.detect_encoding(head_of(content, 4))
    entries = _lines if _is_json_lines(content, encoding) else _document
    return read_records(partial(entries, content, encoding, options), options.day_first)


def _is_json_lines(content: IO[bytes], encoding: str) -> bool:
    lines = (line.rstrip() for line in lines_of(content, encoding, limits.DOCUMENT_BYTES) if not line.isspace())
    first = list(islice(lines, 5))
    if len(first) < 2 or (first[0].lstrip().startswith("[") and not first[0].endswith("]")) or first[0].endswith("["):
        return False
    # The first line may be the broken one.
    return first[0].endswith(("}", "},")) or any(line.startswith("{") and line.endswith("}") for line in first[1:])


def _lines(content: IO[bytes], encoding: str, options: ReadOptions) -> Iterator[Record | Result]:
    for number, line in enumerate(lines_of(content, encoding), start=1):
        if line.isspace() or not line:
            continue
        try:
            values = _decode(line.strip().removesuffix(","))
        except json.JSONDecodeError as error:
            reason = f"The line is not valid JSON at character {error.pos + 1} ({_cause(error)})."
            yield BadRow(number, reason, (("text", line.strip()),))
        except BadValue as problem:
            yield BadRow(number, str(problem))
        else:
            yield from (_entry(number, item) for value in values for item in _items(value))


def _document(content: IO[bytes], encoding: str, options: ReadOptions) -> Iterator[Record | Result]:
    limits.check_size(size_of(content), limits.DOCUMENT_BYTES, "JSON that is not JSON Lines")
    try:
        values = _decode("".join(lines_of(content, encoding, limits.DOCUMENT_BYTES)))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, character {error.colno}"
        raise UnreadableFile(f"The file is not valid JSON at {where} ({_cause(error)}).") from None
    except BadValue as problem:
        raise UnreadableFile(str(problem)) from None
    if isinstance(values[0], dict) and "jsonfeed.org" in str(values[0].get("version")):
        yield from (result for feed in values for result in read_json_feed(feed, options))
    else:
        items = (item for value in values for item in _items(value))
        yield from (_entry(number, item) for number, item in enumerate(items, start=1))


def _decode(text: str) -> list[Any]:
    """The values in the text. There are several where jq wrote it, or files were joined."""
    values: list[Any] = []
    end = len(text) - len(text.lstrip())
    try:
        while not values or end < len(text):
            if values and not (isinstance(values[-1], dict | list) and text[end] in "{["):
                raise json.JSONDecodeError("Extra data", text, end)
            value, end = _DECODER.raw_decode(text, end)
            values.append(value)
            end = _SPACE.match(text, end).end()  # type: ignore[union-attr]
    except RecursionError:
        raise BadValue(_TOO_DEEP) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise BadValue("The JSON holds a number with thousands of digits.") from None
    if text.count("[") + text.count("{") > limits.NESTING:
        _check_nesting(values)
    return values


def _check_nesting(values: list[Any]) -> None:
    level = [value for value in values if isinstance(value, dict | list)]
    for _ in range(limits.NESTING):
        children = (child for parent in level for child in (parent.values() if isinstance(parent, dict) else parent))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return
    raise BadValue(_TOO_DEEP)


def _cause(error: json.JSONDecodeError) -> str:
    return error.msg.lower().removesuffix(" at").removesuffix(" starting")


def _items(value: Any) -> list[Any]:
    """The articles in a list or in an API's envelope; anything else is one article."""
    if isinstance(value, dict) and not value.keys() & {"body", "body_html", "uri"}:
        for name in _ENVELOPES:
            if isinstance(items := value.get(name), list) and all(isinstance(item, dict) for item in items[:1]):
                return items
    return value if isinstance(value, list) else [value]


def _entry(line: int, item: Any) -> Record | Result:
    if not isinstance(item, dict):
        return BadRow(line, "An article must be a JSON object with a title or a body.")
    if is_ninjs(item):
        return item_result(line, partial(ninjs_article, item))
    return Record.of(line, item)
