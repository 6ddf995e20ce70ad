"""What each column of a table of categories holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from newsdesk.core.errors import Refusal
from newsdesk.core.names import fold

_THING = r"(?:categor(?:y|ies)|topics?|sections?|subjects?|themes?|tags?|terms?|beats?|desks?|groups?"
_THING += r"|kategorien?|ressorts?|rubrik(?:en)?|thema|themen|catégories?|rubriques?|categor[ií]as?|categorie[eë]n)"
_PATTERNS = {
    "depth": r"tier|level|depth",
    "level": r"(?:tier|level|l|ebene|niveau|nivel|category) ?\d+(?: newscode| name)?",
    "parent": rf"(?:parent|broader|main|top(?: level)?|haupt|ober)(?: ?{_THING})?(?: ?(?:code|id|slug|key|uri|name))?",
    "child": rf"(?:child(?:ren)?(?: {_THING})?|(?:sub|unter|sous|sotto) ?{_THING}|second level)(?: names?)?",
    "code": rf"(?:(?:{_THING}|unique|iab|newscode) ?)?(?:q?code|id|slug|key|notation)(?: flat)?",
    "name": rf"(?:iab )?{_THING}(?: ?(?:name|path))?|names?|(?:pref ?)?label|title|(?:full )?path|nom|nombre|naam",
    "uri": r"(?:newscode |concept )?ur[il]",
    "description": r"description|definition|scope note|beschreibung",
    "keywords": r"key ?words?",
    "aliases": r"alias(?:es)?|synonyms?|alt ?labels?|also known as",
    "folded_codes": r"folded codes",
    "retired": r"retired",
    "deprecated": r"retired ?date|deprecated",
}
_WITH_LANGUAGE = re.compile(r"(name|label|definition|description)(?: ?\(|[_@])(?!id$)([a-z]{2}(?:-\w+)?)\)?", re.I)
_TITLE = re.compile(r"\b(categories|taxonomy|kategorien|catégories)\b|\b(category|topic|section) (list|tree)\b")


@dataclass
class Columns:
    """Column numbers, by what they hold."""

    single: dict[str, int] = field(default_factory=dict)
    # By language, with "" for a heading that names none.
    names: dict[str, int] = field(default_factory=dict)
    descriptions: dict[str, int] = field(default_factory=dict)
    # One for each level, from the top down.
    levels: list[int] = field(default_factory=list)
    # The last level's heading is a plural, so commas in it divide names.
    lists_children: bool = False
    width: int = 0
    format: str = "Spreadsheet"
    # How a table without headings was read, to tell the person who brought it.
    guess: str = ""

    def unread(self, headings: Sequence[str]) -> list[str]:
        """The headings of a person's own columns that nothing is taken from."""
        if self.format != Columns.format:
            return []
        read = {*self.single.values(), *self.names.values(), *self.descriptions.values(), *self.levels}
        return [heading for index, heading in enumerate(headings) if heading and index not in read]


def is_title(text: str) -> bool:
    """Whether a list's first line names the list, not a category."""
    return bool(_TITLE.search(_words(text))) or heads_names(text)


def heads_names(heading: str) -> bool:
    return _meaning(_words(heading)) in ("name", "parent")


def columns_from(headings: Sequence[str]) -> Columns | None:
    """The columns under these cells, if they are headings."""
    columns = Columns(width=len(headings))
    for index, heading in enumerate(headings):
        tagged = _WITH_LANGUAGE.fullmatch(heading)
        meaning, tag = _meaning(_words(tagged[1] if tagged else heading)), tagged[2] if tagged else ""
        if meaning == "name" and "" in columns.names and not tag:
            # "Section, Topic": the first is the parent.
            columns.single.setdefault("parent", columns.names[""])
            columns.names[""] = index
        elif meaning in ("name", "description"):
            (columns.names if meaning == "name" else columns.descriptions).setdefault(tag, index)
        elif meaning == "level":
            columns.levels.append(index)
        elif meaning:
            columns.single.setdefault(meaning, index)
    if "child" in columns.single:
        above = [columns.single.pop("parent", None), columns.names.pop("", None)]
        child = columns.single.pop("child")
        columns.levels = [*(index for index in above if index is not None), child]
        columns.lists_children = _words(headings[child]).endswith(("s", "children"))
    if any("iab" in _words(heading).split() or _words(heading) == "unique id" for heading in headings):
        columns.format = "IAB taxonomy"
    elif any(_words(heading).startswith("newscode") for heading in headings):
        columns.format = "IPTC NewsCodes (spreadsheet)"
    known = len(columns.single) + len(columns.names) + len(columns.descriptions) + len(columns.levels)
    if known >= 2 and "body" in map(_words, headings):
        raise Refusal("The file holds articles, not categories. Import it as an archive, which can build the tree.")
    return columns if known >= 2 and (columns.names or columns.levels or "code" in columns.single) else None


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(heading[:80])))


def _meaning(words: str) -> str:
    return next((meaning for meaning, pattern in _PATTERNS.items() if re.fullmatch(pattern, words)), "")
