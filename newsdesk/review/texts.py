"""The other texts that an article has had, or has been offered."""

import re
from difflib import SequenceMatcher
from html import escape

from django.utils.safestring import SafeString

from newsdesk.articles.models import Article, Revision

# Comparing takes time that grows with the square of the length, so longer texts are compared by the line.
MOST_WORDS_COMPARED = 3000


def earlier_texts(article: Article) -> list[Revision]:
    return list(article.revisions.filter(offered=False).order_by("-pk"))


def changes(article: Article, revision: Revision) -> SafeString:
    """The revision as HTML, with what it would take out of the article and put in."""
    texts = [f"{text.title}\n\n{text.body}" for text in (article, revision)]
    old, new = (re.findall(r"\S+\s*|\s+", text) for text in texts)
    if max(len(old), len(new)) > MOST_WORDS_COMPARED:
        old, new = (text.splitlines(keepends=True) for text in texts)
    matcher = SequenceMatcher(None, [word.strip() for word in old], [word.strip() for word in new])
    parts = []
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        out, put = escape("".join(old[old_start:old_end])), escape("".join(new[new_start:new_end]))
        parts.append(put if operation == "equal" else (out and f"<del>{out}</del>") + (put and f"<ins>{put}</ins>"))
    return SafeString("".join(parts))
