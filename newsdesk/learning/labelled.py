"""A labelled file's articles as examples."""

from collections import defaultdict
from collections.abc import Sequence

from classifier import Category, Example
from newsdesk.articles.incoming import CategoryPath, IncomingArticle
from newsdesk.articles.models import Status
from newsdesk.core.errors import Refusal
from newsdesk.core.names import fold, tidy
from newsdesk.learning.examples import Corpus, categories_of
from newsdesk.suggesting.advice import document_of
from newsdesk.taxonomy.matching import find
from newsdesk.taxonomy.tree import SEPARATOR, Tree


def is_labelled(article: IncomingArticle) -> bool:
    """Whether people filed it. Our own exports say so; in other files, it has categories."""
    return not article.withdrawn and (article.status == Status.REVIEWED if article.status else bool(article.categories))


def labelled_corpus(articles: Sequence[IncomingArticle]) -> Corpus:
    """Examples under the tree that the articles themselves describe. A category's key is its path."""
    paths = list(dict.fromkeys(path for article in articles for path in article.categories))
    known: dict[CategoryPath, Category] = {}
    by_bare_name = defaultdict(set)

    def add(path: CategoryPath) -> Category:
        if len(path) > 2:
            raise Refusal(f"The category “{SEPARATOR.join(path)}” has more than two levels.")
        parent, name = add(path[:1]).key if len(path) == 2 else None, tidy(path[-1])
        return known.setdefault(_folded(path), Category(f"{parent}{SEPARATOR}{name}" if parent else name, name, parent))

    for path in (path for path in paths if len(path) > 1):
        by_bare_name[_folded(path[1:])].add(add(path))
    keys = {}
    for path in paths:
        meant = set() if _folded(path) in known else by_bare_name[_folded(path)]
        if len(meant) > 1:
            choices = " or ".join(sorted(f"“{category.key}”" for category in meant))
            raise Refusal(f"“{path[0]}” could be {choices}; write the one that you mean in full.")
        keys[path] = (next(iter(meant)) if meant else add(path)).key
    parents = {category.key: category.parent for category in known.values()}
    examples = []
    for article in articles:
        chosen = {keys[path] for path in article.categories}
        examples.append(_example(article, chosen - {parents[key] for key in chosen}))
    return Corpus(examples, list(known.values()))


def under_tree(articles: Sequence[IncomingArticle], tree: Tree) -> Corpus:
    """Examples under a desk's tree, without retired categories. A name that the tree lacks is its own key."""
    found = {path: find(tree, path) for path in {path for article in articles for path in article.categories}}
    examples = []
    for article in articles:
        nodes = tree.labels(node.key for path in article.categories if (node := found[path]))
        strangers = {SEPARATOR.join(path) for path in article.categories if not found[path]}
        examples.append(_example(article, {node.key for node in nodes if not node.retired} | strangers))
    return Corpus(examples, categories_of(tree))


def _folded(path: CategoryPath) -> CategoryPath:
    return tuple(map(fold, path))


def _example(article: IncomingArticle, keys: set[str]) -> Example:
    same_text = fold(f"{article.title} {article.body[:1000]}")
    return Example(document_of(article), frozenset(keys), group=same_text)
