"""Languages as people name them."""

import re

from newsdesk.core.errors import Refusal
from newsdesk.suggesting.languages import STEMMED, UNSTEMMED

NAMES = UNSTEMMED | STEMMED
# Both kinds of written Norwegian share a stemmer.
_CODES = {name.casefold(): code for code, name in NAMES.items()} | {"nb": "no", "nn": "no"}


def language_code(typed: str) -> str:
    """The code for “de”, “DE”, “de-AT”, “de_DE.UTF-8” or “German”."""
    word = re.split(r"[-_]", typed.strip().casefold())[0]
    code = _CODES.get(word, word)
    if code not in NAMES and not re.fullmatch("[a-z]{2}", code):
        raise Refusal(f"“{typed}” is not a known language; give its two-letter code, such as de, or und for any other.")
    return code


def language_name(code: str) -> str:
    return NAMES.get(code, f"“{code}”")
