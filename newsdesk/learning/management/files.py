"""Labelled files, for the commands that score or study one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers import BadRow, ReadOptions, Row, read_articles
from newsdesk.exchange.readers.results import AmbiguousDates
from newsdesk.learning.examples import Corpus
from newsdesk.learning.labelled import is_labelled, labelled_corpus


def read_corpus(path: Path, say: Callable[[str], None]) -> Corpus:
    return labelled_corpus(read_labelled(path, say))


def read_labelled(path: Path, say: Callable[[str], None]) -> list[IncomingArticle]:
    """The articles that people filed. `say` is told what was left out."""
    try:
        results = _read(path, ReadOptions())
    except AmbiguousDates as doubt:
        say(f"{doubt} The dates were left out, and the file’s order stands in for them.")
        results = [
            replace(result, article=replace(result.article, published=None)) if isinstance(result, Row) else result
            for result in _read(path, ReadOptions(day_first=True))
        ]
    for result in results:
        if isinstance(result, BadRow):
            say(f"Line {result.line} was left out: {result.reason}")
    articles = [result.article for result in results if isinstance(result, Row)]
    labelled = [article for article in articles if is_labelled(article)]
    if not labelled:
        raise Refusal(f"No article in {path.name} has categories that people chose.")
    if unlabelled := len(articles) - len(labelled):
        say(f"{unlabelled:,} of the {len(articles):,} articles have no categories from people, and were left out.")
    return labelled


def _read(path: Path, options: ReadOptions) -> list[Row | BadRow]:
    with path.open("rb") as stream:
        return [result for result in read_articles(stream, options) if isinstance(result, Row | BadRow)]
