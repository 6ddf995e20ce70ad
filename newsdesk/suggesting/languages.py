"""The languages that a desk can write in."""

from django.conf.locale import LANG_INFO

from classifier import LANGUAGES

STEMMED = dict(LANGUAGES)
UNSTEMMED = {
    code: str(info["name"]) for code, info in LANG_INFO.items() if len(code) == 2 and code not in LANGUAGES
} | {"zh": "Chinese", "und": "Another language"}
