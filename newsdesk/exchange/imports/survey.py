"""Reading a whole file before any of it is stored, to find what would stop its import."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import IO

from newsdesk.articles.incoming import CategoryPath, IncomingArticle
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.exchange.imports import labels
from newsdesk.exchange.imports.spool import Spool
from newsdesk.exchange.models import Import
from newsdesk.exchange.readers import BadRow, ReadOptions, Row, declared_categories, read_articles
from newsdesk.exchange.readers.streams import unpacked
from newsdesk.taxonomy.adding import add_paths
from newsdesk.taxonomy.draft import MAX_CATEGORIES
from newsdesk.taxonomy.tree import SEPARATOR, tree_of

EXAMPLES = 5
_NAMES_LISTED = 50


class UnknownCategories(Refusal):
    def __init__(self, paths: Sequence[CategoryPath]) -> None:
        names = ", ".join(f"“{SEPARATOR.join(path)}”" for path in paths[:_NAMES_LISTED])
        more = f" and {len(paths) - _NAMES_LISTED:,} more" if len(paths) > _NAMES_LISTED else ""
        super().__init__(f"Nothing was imported, because these categories are not in the tree: {names}{more}.")


@dataclass(slots=True)
class Survey:
    rows: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    bad_rows: int = 0
    first_articles: list[IncomingArticle] = field(default_factory=list)
    first_bad_rows: list[BadRow] = field(default_factory=list)
    # How many articles name each category. A WordPress site's own tree comes first, used or not.
    categories: Counter[CategoryPath] = field(default_factory=Counter)
    # Those that are surely whole paths, since WordPress or Newsdesk wrote them.
    exact_paths: set[CategoryPath] = field(default_factory=set)


def read_options(run: Import) -> ReadOptions:
    return ReadOptions(day_first=run.day_first, columns=run.columns)


def survey(
    run: Import, stream: IO[bytes], spool: Spool | None = None, on_rows: Callable[[int], None] = lambda rows: None
) -> Survey:
    with unpacked(stream) as content:
        return _survey(run, content, spool, on_rows)


def _survey(run: Import, stream: IO[bytes], spool: Spool | None, on_rows: Callable[[int], None]) -> Survey:
    found = Survey()
    if not run.for_review:
        declared = declared_categories(stream)
        found.categories.update(dict.fromkeys(declared, 0))
        found.exact_paths.update(declared)
    for result in read_articles(stream, read_options(run)):
        found.rows += 1
        if spool:
            spool.add(result)
        if isinstance(result, Row):
            _note_article(found, result.article, run)
        elif isinstance(result, BadRow):
            found.bad_rows += 1
            if len(found.first_bad_rows) < EXAMPLES:
                found.first_bad_rows.append(result)
        else:
            found.skipped[result.what] += 1
        if found.rows % 500 == 0:
            on_rows(found.rows)
    return found


def provide_categories(desk: Desk, surveys: Sequence[Survey], *, create: bool, by: User | None = None) -> list[str]:
    """Make sure that the tree has the files' categories, or refuse. Returns the keys of those that were added."""
    tree = tree_of(desk)
    uses: Counter[CategoryPath] = Counter()
    for found in surveys:
        uses.update(found.categories)
    exact = {path for found in surveys for path in found.exact_paths}
    unknown = labels.unknown_categories(tree, uses, exact)
    if tree.nodes and not create:
        if used := [path for path, count in unknown.items() if count]:
            raise UnknownCategories(used)
        return []
    shadowed = labels.shadowed_top_levels(uses, exact)
    return [node.key for paths in (shadowed, unknown) if paths for node in add_paths(desk, paths, by)]


def _note_article(found: Survey, item: IncomingArticle, run: Import) -> None:
    paths = labels.labels_of(item, for_review=run.for_review)
    found.statuses[labels.status_wanted(item, for_review=run.for_review)] += 1
    found.categories.update(paths)
    if item.key:
        found.exact_paths.update(paths)
    if len(found.first_articles) < EXAMPLES:
        found.first_articles.append(item)
    if len(found.categories) > 10 * MAX_CATEGORIES:
        raise Refusal(f"The file names far more than the {MAX_CATEGORIES:,} categories that a tree can hold.")
