"""Names as people type them."""

import unicodedata


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def fold(name: str) -> str:
    """The form under which two spellings count as one name: letter case and spacing aside."""
    return tidy(unicodedata.normalize("NFKC", name)).casefold()
