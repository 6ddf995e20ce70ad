"""Languages as people name them."""

import re

from classifier import LANGUAGES
from newsdesk.core.errors import Refusal

# Other names and codes for languages that have a stemmer.
_ALSO = {"nb": "no", "nn": "no", "eng": "en", "deu": "de", "ger": "de", "fra": "fr", "fre": "fr", "spa": "es"}


def language_code(typed: str) -> str:
    """The code for “de”, “DE”, “de-AT”, “de_DE.UTF-8” or “German”."""
    word = re.split(r"[-_]", typed.strip().casefold())[0]
    code = {name.casefold(): code for code, name in LANGUAGES.items()}.get(word) or _ALSO.get(word, word)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise Refusal(f"“{typed}” is not a language that Newsdesk knows by name; give its code, such as de or ja.")
    return code


def language_name(code: str) -> str:
    return LANGUAGES.get(code) or f"“{code}”, whose words are matched as they are spelled"
