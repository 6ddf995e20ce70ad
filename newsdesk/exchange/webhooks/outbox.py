"""Turning what has happened on a desk into messages for one webhook, at most one unsent for each article."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from newsdesk.articles.models import Article, Status
from newsdesk.core.models import Desk, Event
from newsdesk.exchange.models import Delivery, Webhook
from newsdesk.review.models import Decision, Filing, Method
from newsdesk.taxonomy.tree import Tree, tree_of

UNDO_WINDOW = timedelta(seconds=5)
BATCH_SIZE = 200

MADE, UNDONE, WITHDRAWN, RELEASED = "decision.made", "decision.undone", "article.withdrawn", "article.released"
KINDS = (MADE, UNDONE, WITHDRAWN, "article.reinstated", RELEASED)
OPEN = (Delivery.State.PENDING, Delivery.State.HELD)


@dataclass(frozen=True, slots=True)
class Cause:
    """A reason to tell the receiver about an article."""

    article_id: int
    type: str
    due: datetime
    decision_id: int | None = None
    is_backlog: bool = False


def unread_events(webhook: Webhook) -> QuerySet[Event]:
    return Event.objects.filter(desk_id=webhook.desk_id, pk__gt=webhook.cursor, kind__in=KINDS)


def last_event_id(desk: Desk) -> int:
    return desk.events.order_by("-pk").values_list("pk", flat=True).first() or 0


def collect(webhook: Webhook) -> None:
    """Catch up with the event log and the tree."""
    while _collect_events(webhook):
        pass
    _collect_tree_changes(webhook)


def codes_in(tree: Tree) -> dict[str, list[str]]:
    return {
        key: [node.code, tree.nodes[node.parent_key].code if node.parent_key else ""]
        for key in tree.nodes
        if (node := tree.resolve(key))
    }


def add_causes(webhook: Webhook, causes: Sequence[Cause]) -> None:
    """Call it in a transaction that holds the webhook's row."""
    unsent = webhook.deliveries.filter(article_id__in={c.article_id for c in causes}, state__in=OPEN, body="")
    deliveries = {delivery.article_id: delivery for delivery in unsent}
    for cause in causes:
        blank = Delivery(webhook=webhook, article_id=cause.article_id, due=cause.due, is_backlog=cause.is_backlog)
        _add(deliveries.setdefault(cause.article_id, blank), cause)
    Delivery.objects.bulk_create(
        deliveries.values(),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["state", "type", "causes", "due", "is_backlog"],
    )


def hold_row(webhook: Webhook) -> QuerySet[Webhook]:
    """Lock the webhook until the transaction ends. Its worker and an admin's re-send both write its deliveries."""
    row = Webhook.objects.filter(pk=webhook.pk)
    list(row.select_for_update(no_key=True).values_list("pk"))
    return row


def replace_retries(webhook: Webhook, article_ids: Iterable[int | None]) -> None:
    """Stop trying messages that a later one makes untrue."""
    outdated = Q(state__in=[*OPEN, Delivery.State.FAILED], article_id__in=article_ids) & ~Q(body="")
    webhook.deliveries.filter(outdated).update(state=Delivery.State.REPLACED)


def _add(delivery: Delivery, cause: Cause) -> None:
    if cause.type == UNDONE and [MADE, cause.decision_id] in delivery.causes:
        delivery.causes.remove([MADE, cause.decision_id])
    else:
        delivery.causes.append([cause.type, cause.decision_id])
        delivery.due = cause.due if cause.type == WITHDRAWN else max(delivery.due, cause.due)
        delivery.is_backlog &= cause.is_backlog
    if delivery.causes:
        delivery.state, delivery.type = Delivery.State.PENDING, delivery.causes[-1][0]
    else:
        delivery.state = Delivery.State.CANCELLED


def _collect_events(webhook: Webhook) -> bool:
    last = last_event_id(webhook.desk)
    if last <= webhook.cursor:
        return False
    events = list(unread_events(webhook).filter(pk__lte=last).order_by("pk")[:BATCH_SIZE])
    cursor = events[-1].pk if len(events) == BATCH_SIZE else last
    imported, unfiled = _imported_decisions(events), _released_unfiled(webhook, events)
    causes = [
        Cause(event.article_id, event.kind, event.created + _wait_for(event), event.data.get("decision"))
        for event in events
        if event.article_id
        and event.data.get("decision") not in imported
        and not (event.kind == RELEASED and event.article_id in unfiled)
    ]
    with transaction.atomic():
        # A worker that has outlived its lease must not read the same events again.
        if not hold_row(webhook).filter(cursor=webhook.cursor).update(cursor=cursor):
            return False
        add_causes(webhook, causes)
        # A retry would carry the title.
        replace_retries(webhook, [cause.article_id for cause in causes if cause.type == WITHDRAWN])
    webhook.cursor = cursor
    return cursor < last


def _imported_decisions(events: Sequence[Event]) -> set[int]:
    """An archive came from the receiver's side. Its auto-filed articles differ from today's by having a batch."""
    by_method = {event.data["decision"]: event.data["method"] for event in events if event.kind in (MADE, UNDONE)}
    live = Decision.objects.filter(pk__in=by_method, method=Method.AUTOMATIC, batch=None).values_list("pk", flat=True)
    return {pk for pk, method in by_method.items() if method in (Method.IMPORTED, Method.AUTOMATIC)} - set(live)


def _released_unfiled(webhook: Webhook, events: Sequence[Event]) -> set[int]:
    """Released articles about which there is nothing to say: nobody has filed them, and no message is held."""
    ids = [event.article_id for event in events if event.kind == RELEASED and event.article_id]
    held = webhook.deliveries.filter(state=Delivery.State.HELD, article_id__in=ids).values("article_id")
    return set(
        Article.objects.filter(pk__in=ids, status=Status.WAITING).exclude(pk__in=held).values_list("pk", flat=True)
    )


def _wait_for(event: Event) -> timedelta:
    return UNDO_WINDOW if event.kind in (MADE, UNDONE) else timedelta()


def _collect_tree_changes(webhook: Webhook) -> None:
    """Comparing trees finds every merge, move and new code, whether it came from the screen, a file or an undo."""
    stamp = Desk.objects.values_list("tree_stamp", flat=True).get(pk=webhook.desk_id)
    if stamp == webhook.tree_stamp:
        return
    codes = codes_in(tree_of(webhook.desk))
    changed = [key for key, known in webhook.codes.items() if codes.get(key) != known]
    filings = Filing.objects.filter(category_id__in=changed).exclude(article__status=Status.WITHDRAWN)
    article_ids = sorted(set(filings.values_list("article_id", flat=True)), reverse=True)
    due = timezone.now() + UNDO_WINDOW
    for start in range(0, len(article_ids), BATCH_SIZE):
        batch = article_ids[start : start + BATCH_SIZE]
        with transaction.atomic():
            hold_row(webhook)
            add_causes(webhook, [Cause(pk, "category.changed", due, is_backlog=True) for pk in batch])
    webhook.tree_stamp, webhook.codes = stamp, codes
    Webhook.objects.filter(pk=webhook.pk).update(tree_stamp=stamp, codes=codes)
