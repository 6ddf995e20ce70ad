"""Stored articles and categories as the API gives them."""

from collections.abc import Iterable
from typing import Any

from newsdesk.articles.models import Article
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.exchange.exports.articles import outgoing
from newsdesk.exchange.exports.json_files import record
from newsdesk.exchange.readers.results import quoted
from newsdesk.taxonomy.matching import find, find_by_code
from newsdesk.taxonomy.tree import Node, Tree

Record = dict[str, Any]


def article_records(desk: Desk, ids: Iterable[int], *, embargoed: bool) -> dict[int, Record]:
    """The export's record of each of these articles of the desk that may leave it, in arrival order."""
    chosen = Article.objects.filter(pk__in=list(ids))
    # Read before the text, so that a decision on a text that has changed since is always refused.
    versions = {key: (pk, version) for pk, key, version in chosen.values_list("pk", "key", "version")}
    return {
        versions[article.key][0]: record(article) | {"article_version": versions[article.key][1]}
        for article in outgoing(desk, chosen, embargoed=embargoed)
        if article.key in versions
    }


def category_named(tree: Tree, name: str) -> Node:
    # Scripts send codes, so a code goes before another category's name.
    if node := find_by_code(tree, name) or tree.resolve(name) or find(tree, name):
        return node
    raise Refusal(f"There is no category {quoted(name)}.")
