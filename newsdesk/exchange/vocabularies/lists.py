"""Lists as people type them: paths, indentation, bullets, numbers, headings, or "Parent: one, two"."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from newsdesk.core.names import fold
from newsdesk.exchange.vocabularies.headings import is_title
from newsdesk.exchange.vocabularies.listing import Listing, Nesting
from newsdesk.taxonomy.concepts import Vocabulary
from newsdesk.taxonomy.matching import levels_of

_MARKS = re.compile(
    r"""(?P<indent>[\s│|├└─]*)
    (?: (?P<heading>\#{1,6})\s
      | (?P<number>\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}[.)])\s
      | (?P<outline>(?P<roman>[IVX]+)|[A-Z])[.)]\s
      | (?P<letter>[a-z][.)])\s
      | (?P<bullets>(?:[-*+–—>]+\s+|[-–—]+(?=[^\W\d])|[•◦▪‣·●○■\uf0b7\uf0a7]\s*|o\t)+)
    )?""",
    re.VERBOSE,
)
# These also occur inside names, so one divides levels only where the list bears that out.
_LOOSE_SEPARATORS = ("::", "\\", "/", "|", " - ", " – ", ":")
# Word processors show a list's deeper levels by these, and may copy it without its indents.
_INNER_BULLETS = {"o": 2, "◦": 2, "○": 2, "▪": 3, "■": 3, "\uf0a7": 3}
_UNDER_ANY_HEADING = 7


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    text: str
    # Compared as a whole: the heading's rank, the indent, and how far bullets or numbers go.
    depth: tuple[int, int, float]


def read_list(numbered: Sequence[tuple[int, str]]) -> Vocabulary:
    texts = [text for _, text in numbered]
    # One number alone is no numbering, but a name such as "1. FC Köln". So is "J. Smith", outside an outline.
    unmarked = [kind for kind in ("number", "outline") if sum(bool(_marks(text)[kind]) for text in texts) < 2]
    if not {"I", "A"} & {_marks(text)["outline"] for text in texts[:2]}:
        unmarked.append("outline")
    lines = [line for number, text in numbered if (line := _line(number, text, unmarked))]
    notes = []
    if len(lines) > 1 and is_title(lines[0].text) and not lines[0].text.partition(":")[2] and ">" not in lines[0].text:
        notes.append(f"The first line, “{lines.pop(0).text}”, was taken for a title.")
    if len(lines) == 1 and len(names := _names_in_a_row(lines[0].text)) > 1:
        lines = [replace(lines[0], text=name) for name in names]
        notes.append("The one line was read as several categories.")
    elif headings := _capital_headings(lines):
        lines = [replace(line, depth=(line.number not in headings, 0, 0)) for line in lines]
        notes.append("A line in capitals after an empty line was read as the parent of those below it.")
    separator = _loose_separator([line.text for line in lines])
    uses_colons = _uses_colons(lines)
    listing, nesting = Listing(), Nesting()
    for line in lines:
        text, _, children = line.text.partition(":") if uses_colons else (line.text, "", "")
        path = [part for part in text.split(separator) if part.strip()] if separator else levels_of(text)
        if not path:
            continue
        parent = nesting.parent_at(line.depth)
        if parent and len(path) > 1 and fold(path[0]) == fold(listing.concepts[parent].name):
            path = path[1:]
        nesting.enter(line.depth, added := listing.add(path, line.number, under=parent))
        for child in filter(str.strip, re.split(";" if ";" in children else ",", children)):
            listing.add([child], line.number, under=added)
    concepts = list(listing.concepts.values())
    return Vocabulary("List", concepts, is_flat=not any(c.parents for c in concepts), notes=tuple(notes))


def _marks(raw: str) -> re.Match[str]:
    marks = _MARKS.match(raw)
    assert marks
    return marks


def _line(number: int, raw: str, unmarked: Sequence[str]) -> _Line | None:
    marks = _marks(raw)
    if any(marks[kind] for kind in unmarked):
        marks = _marks(marks["indent"])
    text = raw[marks.end() :].strip().rstrip(",;")
    if quoted := re.fullmatch(r'"(.*)"|\*\*(.*)\*\*', text):
        text = (quoted[1] or quoted[2] or "").replace('""', '"')
    if not re.search(r"[^\s=_*\-–—,;|.\"]", text) or text.lower().startswith("sep="):
        return None
    if marks["number"]:
        step = len(marks["number"].strip(".)").split(".")) / 10
    elif marks["outline"]:
        step = 0.03 if marks["roman"] else 0.06
    else:
        bullets = "".join((marks["bullets"] or "").split())
        step = 1 if marks["letter"] else _INNER_BULLETS.get(bullets, len(bullets))
    rank = len(marks["heading"] or "") or _UNDER_ANY_HEADING
    indent = len(marks["indent"].expandtabs(4))
    # "Sport:" opens a group, even where the lines below it are not indented.
    return _Line(number, text.removesuffix(":"), (rank, indent, step - 0.01 * text.endswith(":")))


def _names_in_a_row(text: str) -> list[str]:
    """“Sport, Politics, Weather” is three names, and “Crime, law and justice” is one."""
    if re.search("[:(]", text) or len(levels_of(text)) > 1:
        return [text]
    separator = "," if ";" not in text and text.count(",") > 1 and not re.search(r" (and|&) [^,]*$", text) else ";"
    return [name for part in text.split(separator) if (name := part.strip())]


def _capital_headings(lines: Sequence[_Line]) -> set[int]:
    """Their line numbers, in a list without indents or marks whose every block starts with one."""
    starts = [*lines[:1], *(line for above, line in pairwise(lines) if line.number > above.number + 1)]
    is_plain = len({line.depth for line in lines}) == 1 and not all(line.text.isupper() for line in lines)
    is_headed = is_plain and len(starts) > 1 and all(line.text.isupper() for line in starts)
    return {line.number for line in starts} if is_headed else set()


def _loose_separator(texts: Sequence[str]) -> str | None:
    if any(len(levels_of(text)) > 1 for text in texts):
        return None
    for separator in _LOOSE_SEPARATORS:
        firsts = Counter(fold(text.partition(separator)[0]) for text in texts)
        cut = [fold(text.partition(separator)[0]) for text in texts if separator in text]
        if cut and sum(firsts[first] > 1 for first in cut) > len(cut) / 2:
            return separator
    return None


def _uses_colons(lines: Sequence[_Line]) -> bool:
    after = [line.text.partition(":")[2] for line in lines if ": " in line.text]
    return len(after) >= len(lines) / 2 and any(re.search("[,;]", text) for text in after)
