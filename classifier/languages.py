"""Stemmers and stop words for each language."""

from collections.abc import Callable
from functools import cache

LANGUAGES = {
    "ar": "Arabic", "hy": "Armenian", "eu": "Basque", "ca": "Catalan", "da": "Danish", "nl": "Dutch",
    "en": "English", "et": "Estonian", "fi": "Finnish", "fr": "French", "de": "German", "el": "Greek",
    "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian", "ga": "Irish", "it": "Italian", "lt": "Lithuanian",
    "ne": "Nepali", "no": "Norwegian", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sr": "Serbian",
    "es": "Spanish", "sv": "Swedish", "ta": "Tamil", "tr": "Turkish", "yi": "Yiddish",
}  # fmt: skip

# Stock English lists drop news words such as "state", "interest", "us" and "who".
_ENGLISH_STOP_WORDS = """
    about after again all also am an and any are aren as at be because been before being both but by can could
    couldn did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here hers
    herself him himself his how if in into is isn it its itself just ll me more most my myself no nor not of on once
    only or other our ours ourselves re said same say says she should shouldn so some such than that the their theirs
    them themselves then there these they this those through to too until ve very was wasn we were weren what when
    where which while whom why will with would wouldn you your yours yourself
"""
# Function words in one language or another, and also the news itself.
_ABBREVIATIONS = frozenset({"ai", "eu", "ia", "ki", "ue", "uk", "us", "usa"})


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH_STOP_WORDS.split())
    import stopwordsiso

    return frozenset(word.casefold() for word in stopwordsiso.stopwords(language)) - _ABBREVIATIONS


def stemmer(language: str, algorithm: str) -> Callable[[str], str]:
    """A function from a case-folded word to its stem. It must not be shared between threads."""
    if algorithm == "porter":
        from nltk.stem.porter import PorterStemmer

        return PorterStemmer().stem
    if algorithm == "none" or language not in LANGUAGES:
        return str
    # Snowball's own C build: nltk's port of it imports scikit-learn, which costs every command over a second.
    import Stemmer

    return Stemmer.Stemmer(LANGUAGES[language].lower(), 0).stemWord
