"""An editor's latest step, and taking it back."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from newsdesk.articles.models import Article, Status
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.review import decisions, deferring
from newsdesk.review.models import Decision, Deferral, Method
from newsdesk.taxonomy.tree import Tree

# Older decisions are revised on their article's page, so that a stray key cannot reach back to yesterday.
UNDO_WINDOW = timedelta(hours=1)
BY_HAND = (Method.SINGLE, Method.BULK, Method.COPIED)
TITLE_LENGTH = 48


@dataclass(frozen=True, slots=True)
class Step:
    """A decision, a batch of them, a skip or a pass. One of the two ids is set."""

    sentence: str
    decision_id: int | None = None
    deferral_id: int | None = None


def last_step(desk: Desk, editor: User, tree: Tree) -> Step | None:
    since = timezone.now() - UNDO_WINDOW
    decided = editor.decisions.filter(desk=desk, is_current=True, method__in=BY_HAND, created__gt=since)
    deferred = Deferral.objects.filter(editor=editor, article__desk=desk, created__gt=since)
    decision = decided.select_related("article").defer("article__body").order_by("created").last()
    deferral = (
        deferred.filter(article__status=Status.WAITING)
        .select_related("article", "colleague")
        .defer("article__body")
        .order_by("created")
        .last()
    )
    if deferral and not (decision and decision.created > deferral.created):
        title = _quoted(deferral.article)
        sentence = f"Passed {title} to {deferral.colleague}" if deferral.colleague else f"Skipped {title}"
        return Step(sentence, deferral_id=deferral.pk)
    return Step(_sentence(decision, tree), decision_id=decision.pk) if decision else None


@transaction.atomic
def undo_decision(desk: Desk, editor: User, decision_id: int) -> list[Decision]:
    """Void the editor's decision, with the rest of its batch. Those that a colleague has since revised stand."""
    decision = editor.decisions.filter(desk=desk, pk=decision_id, method__in=BY_HAND).first()
    together = Decision.objects.filter(batch=decision.batch) if decision and decision.batch else [decision]
    if voided := decisions.undo(desk, [made.pk for made in together if made], editor):
        return voided
    raise Refusal("That decision has been undone or revised since, so nothing was changed.")


def undo_deferral(desk: Desk, editor: User, deferral_id: int) -> Article:
    deferral = Deferral.objects.filter(pk=deferral_id, editor=editor, article__desk=desk).first()
    if not deferral:
        raise Refusal("That article has moved on since, so nothing was changed.")
    deferring.take_back(deferral)
    return deferral.article


def _sentence(decision: Decision, tree: Tree) -> str:
    if decision.batch and (count := Decision.objects.filter(batch=decision.batch, is_current=True).count()) > 1:
        return f"{'Rejected' if decision.rejected else 'Confirmed'} {count} articles"
    title = _quoted(decision.article)
    if decision.rejected:
        return f"Rejected {title}"
    return f"Filed {title} under {', '.join(node.name for node in tree.labels(decision.categories)) or 'no category'}"


def _quoted(article: Article) -> str:
    return f"“{Truncator(str(article)).chars(TITLE_LENGTH)}”"
