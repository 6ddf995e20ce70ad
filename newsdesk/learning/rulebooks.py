"""A category's rules, as a list and as a tree, with articles that each of them caught."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db.models.functions import Length

from classifier import Rule, TreeNode, WordCondition
from newsdesk.articles.models import Article, Status
from newsdesk.core.models import Desk
from newsdesk.core.names import fold
from newsdesk.learning.plans import settings_of
from newsdesk.review.models import Filing
from newsdesk.suggesting.advice import Adviser, document_of
from newsdesk.suggesting.shown import ShownRule, show_rule
from newsdesk.taxonomy.tree import Node, Tree

ARTICLES_TRIED = 50
ARTICLES_FOR_WORDS = 20
LONGEST_TRIED = 20_000
ARTICLES_FOR_A_RULE = 2
MOST_OTHER_WORDS = 20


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

    @property
    def questions(self) -> int:
        return sum(1 + yes.questions for _, yes in self.rungs)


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
    # Those that counted most in the wording of its newest articles.
    other_words: Sequence[Word]


def rulebook_of(desk: Desk, category: Node) -> Rulebook | None:
    adviser = Adviser(desk)
    model = adviser.version.model if adviser.version else None
    roots = {key: root for key in adviser.tree.own_keys(category.key) if model and (root := model.tree(key))}
    if not (model and roots):
        return None
    links, in_rules, in_wording = [], set[str](), Counter[str]()
    for key, root in roots.items():
        articles = _newest_under(key)
        documents = [document_of(article) for article in articles]
        caught = defaultdict(list)
        for article, rule in zip(articles, model.leaves_reached(documents, key, adviser.overrides), strict=True):
            caught[rule].append(article)
        rules = model.rules(key)
        supporting = [_ending(rule, caught, adviser.tree) for rule in rules if rule.supports]
        links.append(Link(adviser.tree.nodes[key].name, _ladder(root, caught, adviser.tree), supporting))
        in_rules |= {c.word for rule in rules for c in rule.conditions if isinstance(c, WordCondition)}
        for prediction in model.suggest(documents[:ARTICLES_FOR_WORDS], adviser.overrides):
            made = (each for each in prediction.suggestions if each.category == category.key)
            in_wording.update(fold(word) for each in made for word in {*each.words, *each.rule.words})
    named, blocked = set(map(fold, in_rules)), set(map(fold, settings_of(desk).blocklist))
    others = [word for word, _ in in_wording.most_common() if word not in named][:MOST_OTHER_WORDS]
    return Rulebook(links, _words(in_rules, blocked), _words(others, blocked))


def _newest_under(key: str) -> list[Article]:
    newest = Filing.objects.filter(category=key).order_by("-article_id").values_list("article", flat=True)
    articles = Article.objects.filter(pk__in=list(newest[:ARTICLES_TRIED]), status=Status.REVIEWED)
    short = articles.alias(length=Length("body")).filter(length__lte=LONGEST_TRIED)
    return list(short.select_related("source").order_by("-pk"))


def _words(spellings: Iterable[str], blocked: set[str]) -> list[Word]:
    return [Word(spelling, fold(spelling) in blocked) for spelling in sorted(spellings, key=fold)]


def _ending(rule: Rule, caught: Mapping[Rule, list[Article]], tree: Tree) -> Ending:
    return Ending(show_rule(rule, tree), caught.get(rule, [])[:ARTICLES_FOR_A_RULE])


def _ladder(node: TreeNode, caught: Mapping[Rule, list[Article]], tree: Tree) -> Ladder:
    rungs = []
    while node.question and node.yes and node.no:
        rungs.append((Rule((node.question,), False, 0, 0).text(tree.paths), _ladder(node.yes, caught, tree)))
        node = node.no
    return Ladder(rungs, _ending(node.rule, caught, tree))
