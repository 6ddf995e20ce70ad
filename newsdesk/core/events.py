"""Writing to a desk's event log."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from newsdesk.core import bulk
from newsdesk.core.locks import lock
from newsdesk.core.models import Event, User


def event(desk_id: int, kind: str, *, article_id: int | None = None, actor: User | None = None, **data: Any) -> Event:
    return Event(desk_id=desk_id, kind=kind, article_id=article_id, actor_name=str(actor or ""), data=data)


@transaction.atomic(savepoint=False)
def append(events: Sequence[Event]) -> None:
    """Add one desk's events. Call it last in a transaction: other writers to the log wait from here to the commit."""
    if events:
        # Ids must become visible in order, or a reader's cursor could pass an event that commits later.
        lock(events[0].desk_id, "events")
        bulk.insert(events)
