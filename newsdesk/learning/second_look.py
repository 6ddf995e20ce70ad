"""Decisions that may be mistakes: those that a model doubts, and near-duplicates that were filed differently."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from newsdesk.articles.models import Status
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.learning.models import Doubt, Reaffirmation
from newsdesk.review.decisions import ArticleChanged, Verdict, amend, decide_many
from newsdesk.review.models import Decision, Method
from newsdesk.taxonomy.tree import Node, Tree, tree_of

FILED = (Status.REVIEWED, Status.AUTO_FILED)
# One page looks through this many near-duplicates, however large the archive is.
DUPLICATES_AT_ONCE = 2000
MOST_GROUPS = 20
MOST_IN_A_GROUP = 200


@dataclass(frozen=True, slots=True)
class Doubted:
    decision_id: int
    filed: list[Node]
    missing: list[Node]
    misplaced: list[Node]
    # What the article would be filed under if the model were right.
    proposed: list[Node]

    @property
    def remedy(self) -> str:
        missing, misplaced = (", ".join(node.name for node in nodes) for nodes in (self.missing, self.misplaced))
        if missing and misplaced:
            return f"Replace {misplaced} with {missing}"
        return f"Add {missing}" if missing else f"Drop {misplaced}"


@dataclass(frozen=True, slots=True)
class Way:
    """One set of categories, and the decisions in a group of near-duplicates that chose it."""

    categories: list[Node]
    decision_ids: list[int]


@dataclass(frozen=True, slots=True)
class Disagreement:
    ways: list[Way]

    @property
    def agreed(self) -> set[Node]:
        return set.intersection(*(set(way.categories) for way in self.ways))

    @property
    def decision_ids(self) -> list[int]:
        return [pk for way in self.ways for pk in way.decision_ids]


def doubted(desk: Desk, tree: Tree) -> list[Doubted]:
    """The strongest doubts first, without those that a later decision or a change to the tree has settled."""
    standing = Doubt.objects.filter(
        version__desk=desk, decision__is_current=True, decision__reaffirmation=None, decision__article__status__in=FILED
    )
    filed, doubts = {}, defaultdict(list)
    for pk, keys, key, chosen in standing.order_by("-strength", "pk").values_list(
        "decision", "decision__categories", "category_key", "chosen"
    ):
        filed[pk] = tree.labels(keys)
        node = tree.resolve(key)
        # After a merge, a doubt about one part says nothing against the whole.
        if node and not node.retired and (node.key == key and node in filed[pk] if chosen else node not in filed[pk]):
            doubts[pk].append(node)
    return [_doubted(pk, filed[pk], nodes, tree) for pk, nodes in doubts.items()]


def _doubted(decision_id: int, filed: list[Node], nodes: list[Node], tree: Tree) -> Doubted:
    missing = [node for node in dict.fromkeys(nodes) if node not in filed]
    misplaced = [node for node in filed if node in nodes]
    proposed = tree.labels(node.key for node in filed + missing if node not in misplaced)
    return Doubted(decision_id, filed, missing, misplaced, proposed)


def disagreements(desk: Desk, tree: Tree, before: int | None) -> tuple[list[Disagreement], int | None]:
    """Groups whose earliest article is older than `before`, the newest first, and the `before` that comes next."""
    copies = desk.articles.filter(duplicate_of__isnull=False, duplicate_of__lt=before or 2**62).order_by(
        "-duplicate_of"
    )
    originals = list(copies.values_list("duplicate_of", flat=True)[:DUPLICATES_AT_ONCE])
    if not originals:
        return [], None
    members = [*copies.filter(duplicate_of__gte=originals[-1]).values_list("pk", flat=True), *set(originals)]
    decisions = Decision.objects.filter(article__in=members, is_current=True, article__status__in=FILED)
    groups = defaultdict(list)
    for group, *decision in decisions.order_by("-pk").values_list(
        Coalesce("article__duplicate_of", "article"), "pk", "categories", "reaffirmation"
    ):
        groups[group].append(decision)
    found = []
    for group in sorted(groups, reverse=True):
        ways: dict[frozenset[str], Way] = {}
        for pk, keys, _ in groups[group][:MOST_IN_A_GROUP]:
            nodes = [node for node in tree.labels(keys) if not node.retired]
            ways.setdefault(frozenset(node.key for node in nodes), Way(nodes, [])).decision_ids.append(pk)
        if len(ways) > 1 and not all(reaffirmed for _, _, reaffirmed in groups[group][:MOST_IN_A_GROUP]):
            found.append(Disagreement(list(ways.values())))
            if len(found) == MOST_GROUPS:
                return found, group
    return found, originals[-1] if len(originals) == DUPLICATES_AT_ONCE else None


def with_articles(decision_ids: Iterable[int]) -> dict[int, Decision]:
    return Decision.objects.select_related("article__source").in_bulk(list(decision_ids))


def reaffirm(desk: Desk, decision_ids: Sequence[int], admin: User) -> None:
    """Let these decisions stand, and never bring them up again."""
    standing = _standing(desk, decision_ids).values_list("pk", flat=True)
    Reaffirmation.objects.bulk_create(
        [Reaffirmation(decision_id=pk, user_name=str(admin)) for pk in standing], ignore_conflicts=True
    )


def refile(desk: Desk, decision_id: int, keys: Sequence[str], admin: User) -> None:
    earlier = _standing(desk, [decision_id]).select_related("article").first()
    if not earlier:
        raise ArticleChanged
    if not keys:
        raise Refusal("No category was given, so nothing was saved.")
    amend(desk, earlier, keys, earlier.article.version, admin)


@transaction.atomic
def align(desk: Desk, decision_ids: Sequence[int], right_one: int, admin: User) -> None:
    """File a group of near-duplicates as one of them is filed."""
    standing = _standing(desk, decision_ids).select_related("article").defer("article__body").in_bulk()
    if len(standing) < len(set(decision_ids)) or right_one not in standing:
        raise ArticleChanged
    tree = tree_of(desk)
    right = [node.key for node in tree.labels(standing[right_one].categories) if not node.retired]
    verdicts = []
    for decision in standing.values():
        filed = tree.labels(decision.categories)
        # The page does not show retired categories, so each article keeps its own.
        keys = [*right, *(node.key for node in filed if node.retired)]
        if set(keys) != {node.key for node in filed}:
            verdicts.append(Verdict(decision.article_id, decision.article.version, keys))
    decide_many(desk, verdicts, admin, Method.COPIED)


def _standing(desk: Desk, decision_ids: Sequence[int]) -> QuerySet[Decision]:
    return Decision.objects.filter(desk=desk, pk__in=decision_ids, is_current=True)
