"""What a person typed, as terms. Only letters and digits reach an engine, so no input is ever its syntax."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from newsdesk.core.errors import Refusal

MAX_WORDS = 64
WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0dff])+")
TERM = re.compile(r"""(-?)(?:["“„«]([^"“”»]*)["“”»]?|(\S+))""")


@dataclass(frozen=True, slots=True)
class Term:
    """One word, or several that must stand side by side."""

    words: tuple[str, ...]
    is_prefix: bool
    is_excluded: bool


def phrases(texts: Iterable[str]) -> list[Term]:
    """Each text as it stands, with no operators read into it."""
    found = (WORD.findall(unicodedata.normalize("NFC", text)) for text in texts)
    return [Term(tuple(words), is_prefix=False, is_excluded=False) for words in found if words]


def parse(typed: str) -> list[Term]:
    """Reads `word`, `"a phrase"`, `-unwanted` and `prefix*`."""
    terms = [
        Term(tuple(words), is_prefix=bare.endswith("*") and len(words[-1]) > 1, is_excluded=bool(minus))
        for minus, phrase, bare in TERM.findall(unicodedata.normalize("NFC", typed))
        if (words := WORD.findall(phrase or bare))
    ]
    if sum(len(term.words) for term in terms) > MAX_WORDS:
        raise Refusal(f"A search can have at most {MAX_WORDS} words.")
    if terms and all(term.is_excluded for term in terms):
        raise Refusal("Add a word that the articles should contain.")
    return sorted(terms, key=lambda term: term.is_excluded)
