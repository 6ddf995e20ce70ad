"""Deciding about articles, and taking it back. Every decision, whoever or whatever makes it, passes through here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from newsdesk.articles.models import Article, Status, SuggestionRequest
from newsdesk.articles.pending import request_suggestions
from newsdesk.core import bulk, events
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, Event, User
from newsdesk.review.models import Decision, Filing, Method
from newsdesk.suggesting.models import SuggestionSet
from newsdesk.taxonomy.tree import Tree, tree_of


class ArticleChanged(Refusal):
    def __init__(self) -> None:
        super().__init__("This article changed after you opened it, so nothing was saved.")


@dataclass(frozen=True, slots=True)
class Verdict:
    """What someone wants for an article, and what they saw when they chose."""

    article_id: int
    seen_version: int
    categories: Sequence[str] = ()
    rejected: bool = False
    suggestion_set_id: int | None = None


def decide(desk: Desk, verdict: Verdict, user: User | None, method: Method = Method.SINGLE) -> Decision:
    """File the article under exactly these categories, or reject it."""
    if made := decide_many(desk, [verdict], user, method):
        return made[0]
    raise ArticleChanged


def is_repeat(desk: Desk, verdict: Verdict, user: User) -> bool:
    """Whether this person's decision already says just this, as it does when a form is sent twice."""
    keys = [node.key for node in tree_of(desk).labels(verdict.categories)]
    standing = Decision.objects.filter(article_id=verdict.article_id, is_current=True, user=user).first()
    return standing is not None and (standing.rejected, standing.categories) == (verdict.rejected, keys)


@transaction.atomic
def amend(desk: Desk, earlier: Decision, keys: Sequence[str], seen_version: int, user: User) -> None:
    """Change some of a decision's categories, without the article being reviewed again."""
    amendment = decide(desk, Verdict(earlier.article_id, seen_version, keys), user, Method.AMENDED)
    # An answer about one category is not a no to the others that have been added since.
    Decision.objects.filter(pk=amendment.pk).update(judged_in_full=earlier.judged_in_full or earlier.created)
    # Nor has anyone looked at what the source changed.
    Article.objects.filter(pk=earlier.article_id).update(changed_since_decision=earlier.article.changed_since_decision)


@transaction.atomic
def decide_many(
    desk: Desk, verdicts: Sequence[Verdict], user: User | None, method: Method, batch: UUID | None = None
) -> list[Decision]:
    """Decide each article that is still as it was seen. The others are left out of the result, and left alone."""
    by_article = {verdict.article_id: verdict for verdict in verdicts}
    # The desk is compared here: given it as a condition, SQLite reads all of the desk's articles to find these few.
    articles = Article.objects.filter(pk__in=by_article).exclude(status=Status.WITHDRAWN).select_for_update()
    found = articles.order_by("pk").values_list("pk", "version", "desk_id")
    versions = [(pk, version) for pk, version, desk_id in found if desk_id == desk.pk]
    # A stale tab must not overwrite a colleague's decision.
    fresh = [by_article[pk] for pk, version in versions if by_article[pk].seen_version == version]
    tree, judged = tree_of(desk), _keep_judged_sets(fresh)
    decisions = [
        Decision(
            desk=desk,
            article_id=verdict.article_id,
            method=method,
            rejected=verdict.rejected,
            categories=[] if verdict.rejected else _chosen_keys(tree, verdict.categories),
            batch=batch,
            user=user,
            user_name=str(user or ""),
        )
        for verdict in fresh
    ]
    for decision in decisions:
        if suggestion_set := judged.get(decision.article_id):
            _compare(decision, suggestion_set, tree)
    article_ids = [decision.article_id for decision in decisions]
    Decision.objects.filter(article_id__in=article_ids, is_current=True).update(is_current=False)
    bulk.insert(decisions)
    _apply({decision.article_id: decision for decision in decisions}, tree)
    SuggestionRequest.objects.filter(article_id__in=article_ids).delete()
    events.append([_event("decision.made", decision, user) for decision in decisions])
    return decisions


@transaction.atomic
def undo(desk: Desk, decision_ids: Sequence[int], user: User | None) -> list[Decision]:
    """Void those of these decisions that still stand. Each article goes back to its earlier decision, or waits."""
    named = Decision.objects.filter(pk__in=decision_ids).values_list("pk", "desk_id")
    standing = Decision.objects.filter(pk__in=[pk for pk, desk_id in named if desk_id == desk.pk], is_current=True)
    article_ids = list(standing.values_list("article_id", flat=True))
    list(Article.objects.filter(pk__in=article_ids).select_for_update().order_by("pk").values_list("pk"))
    voided = list(standing)
    standing.update(is_current=False, voided=timezone.now())
    restored: dict[int, Decision | None] = {decision.article_id: None for decision in voided}
    for earlier in Decision.objects.filter(article_id__in=restored, voided=None).order_by("pk"):
        restored[earlier.article_id] = earlier
    Decision.objects.filter(pk__in=[earlier.pk for earlier in restored.values() if earlier]).update(is_current=True)
    _apply(restored, tree_of(desk))
    request_suggestions(article_id for article_id, earlier in restored.items() if earlier is None)
    events.append([_event("decision.undone", decision, user) for decision in voided])
    return voided


def _chosen_keys(tree: Tree, keys: Sequence[str]) -> list[str]:
    if not all(tree.resolve(key) for key in keys):
        raise Refusal("One of the chosen categories no longer exists, so nothing was saved.")
    return [node.key for node in tree.labels(keys)]


def _keep_judged_sets(verdicts: Sequence[Verdict]) -> dict[int, SuggestionSet]:
    seen = {verdict.suggestion_set_id: verdict.article_id for verdict in verdicts if verdict.suggestion_set_id}
    sets = SuggestionSet.objects.filter(pk__in=seen).defer("alternatives").prefetch_related("suggestions")
    judged = {found.article_id: found for found in sets if seen[found.pk] == found.article_id}
    SuggestionSet.objects.filter(pk__in=[found.pk for found in judged.values()]).update(was_judged=True)
    return judged


def _compare(decision: Decision, suggestion_set: SuggestionSet, tree: Tree) -> None:
    ticked = (suggestion.category_id for suggestion in suggestion_set.suggestions.all() if not suggestion.best_guess)
    decision.suggestion_set = suggestion_set
    decision.model_version_id = suggestion_set.model_version_id
    decision.suggested = [node.key for node in tree.labels(ticked) if not node.retired]
    if suggestion_set.model_version_id and not suggestion_set.failure:
        decision.corrections = len(set(decision.suggested) ^ set(decision.categories))


def _apply(current: dict[int, Decision | None], tree: Tree) -> None:
    """Bring the articles' filings and statuses in line with these, their current decisions."""
    Filing.objects.filter(article_id__in=current).delete()
    bulk.insert(
        Filing(article_id=article_id, category_id=key, position=position)
        for article_id, decision in current.items()
        for position, key in enumerate(decision.categories if decision else ())
        if key in tree.nodes
    )
    by_status = defaultdict(list)
    for article_id, decision in current.items():
        by_status[_status_under(decision)].append(article_id)
    for status, article_ids in by_status.items():
        articles = Article.objects.filter(pk__in=article_ids)
        articles.filter(status=Status.WITHDRAWN).update(status_before_withdrawal=status)
        articles.exclude(status=Status.WITHDRAWN).update(
            status=status, version=F("version") + 1, claimed_by=None, claimed_until=None, changed_since_decision=False
        )


def _status_under(decision: Decision | None) -> Status:
    if decision is None:
        return Status.WAITING
    if decision.rejected:
        return Status.REJECTED
    return Status.AUTO_FILED if decision.method == Method.AUTOMATIC else Status.REVIEWED


def _event(kind: str, decision: Decision, user: User | None) -> Event:
    return events.event(
        decision.desk_id, kind, article_id=decision.article_id, actor=user, decision=decision.pk, method=decision.method
    )
