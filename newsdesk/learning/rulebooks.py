"""A category's rules, as a list and as a tree, with articles that each of them caught."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from classifier import Condition, Rule, TreeNode, WordCondition
from newsdesk.articles.models import Article
from newsdesk.core.models import Desk
from newsdesk.core.names import fold
from newsdesk.learning.category_results import own_keys
from newsdesk.learning.plans import settings_of
from newsdesk.review.models import Filing
from newsdesk.suggesting.advice import Adviser
from newsdesk.suggesting.shown import ShownRule, show_rule
from newsdesk.taxonomy.tree import Node, Tree

ARTICLES_TRIED = 60
ARTICLES_FOR_A_RULE = 2

Path = frozenset[Condition]


@dataclass(frozen=True, slots=True)
class Word:
    spelling: str
    blocked: bool


@dataclass(frozen=True, slots=True)
class Ending:
    rule: ShownRule
    articles: Sequence[Article]

    @property
    def share(self) -> float | None:
        return self.rule.confirmed / self.rule.matched if self.rule.matched else None


@dataclass(frozen=True, slots=True)
class Ladder:
    """Questions that are asked one after another while the answer is no. Each yes leads to a ladder of its own."""

    rungs: Sequence[tuple[str, "Ladder"]]
    ending: Ending


@dataclass(frozen=True, slots=True)
class Link:
    """What the model learned under one key. A category has several after a merge, until the next training run."""

    learned_as: str
    ladder: Ladder
    supporting: Sequence[Ending]


@dataclass(frozen=True, slots=True)
class Rulebook:
    links: Sequence[Link]
    words: Sequence[Word]


def rulebook_of(desk: Desk, category: Node) -> Rulebook | None:
    adviser = Adviser(desk)
    keys = [key for key in own_keys(adviser.tree, category) if adviser.rules(key)]
    if not (adviser.version and keys):
        return None
    links, spellings = [], []
    for key in keys:
        root, caught = adviser.version.model.tree(key), _caught(adviser, key)
        rules = sorted(adviser.rules(key), key=lambda rule: -rule.confirmed)
        supporting = [_ending(rule, caught, adviser.tree) for rule in rules if rule.supports]
        links.append(Link(adviser.tree.nodes[key].name, _ladder(root, caught, adviser.tree), supporting))
        spellings += [c.word for rule in rules for c in rule.conditions if isinstance(c, WordCondition)]
    blocked = set(map(fold, settings_of(desk).blocklist))
    return Rulebook(links, [Word(word, fold(word) in blocked) for word in sorted(set(spellings), key=fold)])


def _caught(adviser: Adviser, key: str) -> dict[Path, list[Article]]:
    """The newest articles filed under the category, by the rule that each of them meets."""
    newest = Filing.objects.filter(category=key).order_by("-article_id").values_list("article", flat=True)
    caught = defaultdict(list)
    for article in Article.objects.filter(pk__in=list(newest[:ARTICLES_TRIED])).select_related("source"):
        if explained := adviser.explain(article, key):
            caught[_path(explained.rule)].append(article)
    return caught


def _path(rule: Rule) -> Path:
    return frozenset(replace(c, found="") if isinstance(c, WordCondition) else c for c in rule.conditions)


def _ending(rule: Rule, caught: Mapping[Path, list[Article]], tree: Tree) -> Ending:
    return Ending(show_rule(rule, tree), caught.get(_path(rule), [])[-ARTICLES_FOR_A_RULE:])


def _ladder(node: TreeNode, caught: Mapping[Path, list[Article]], tree: Tree) -> Ladder:
    rungs = []
    while node.question and node.yes and node.no:
        rungs.append((Rule((node.question,), False, 0, 0).text(tree.paths), _ladder(node.yes, caught, tree)))
        node = node.no
    return Ladder(rungs, _ending(node.rule, caught, tree))
