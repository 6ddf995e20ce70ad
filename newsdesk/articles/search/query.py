"""What a person typed, as terms. Only letters and digits reach an engine, so no input is ever its syntax."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from newsdesk.core.errors import Refusal

MAX_WORDS = 64
WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])+")
TERM = re.compile(r"""(-?)(?:["“„«]([^"“”»]*)["“”»]?|(\S+))""")


@dataclass(frozen=True, slots=True)
class Term:
    """One word, or several that must stand side by side."""

    words: tuple[str, ...]
    is_prefix: bool = False


@dataclass(frozen=True, slots=True)
class Query:
    """An article matches if it has a term of each `wanted` group, and none of the `unwanted` ones."""

    wanted: Sequence[Sequence[Term]]
    unwanted: Sequence[Term] = ()

    @property
    def terms(self) -> list[Term]:
        return [term for group in self.wanted for term in group]


def phrases(texts: Iterable[str]) -> list[Term]:
    """Each text as it stands, with no operators read into it."""
    found = (WORD.findall(unicodedata.normalize("NFC", text)) for text in texts)
    return [Term(tuple(words)) for words in found if words]


def parse(typed: str) -> Query | None:
    """Reads `word`, `"a phrase"`, `this OR that`, `-unwanted` and `prefix*`. `None` if there is no word."""
    if len(WORD.findall(typed)) > MAX_WORDS:
        raise Refusal(f"A search can have at most {MAX_WORDS} words.")
    wanted: list[list[Term]] = []
    unwanted: list[Term] = []
    joiner = ""
    for minus, phrase, bare in TERM.findall(unicodedata.normalize("NFC", typed)):
        if bare in ("AND", "OR") and wanted and not minus:
            joiner = bare
        elif words := WORD.findall(phrase or bare):
            term = Term(tuple(words), is_prefix=bare.endswith("*") and len(words[-1]) > 1)
            if minus:
                unwanted.append(term)
            elif joiner == "OR":
                wanted[-1].append(term)
            else:
                wanted.append([term])
            joiner = ""
    if unwanted and not wanted:
        raise Refusal("Add a word that the articles should contain.")
    return Query(wanted, unwanted) if wanted else None
