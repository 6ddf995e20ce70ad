"""Asking for suggestions. The `suggesting` app answers."""

from collections.abc import Iterable

from newsdesk.articles.models import Article, SuggestionRequest
from newsdesk.core import broker
from newsdesk.core.models import Desk

SUGGEST_TASK = "newsdesk.suggesting.tasks.suggest_pending"


def request_suggestions(article_ids: Iterable[int]) -> None:
    if requests := [SuggestionRequest(article_id=pk) for pk in article_ids]:
        SuggestionRequest.objects.bulk_create(
            requests, update_conflicts=True, unique_fields=["article"], update_fields=["due", "attempts"]
        )
        broker.wake(SUGGEST_TASK)


def request_suggestions_for_queue(desk: Desk) -> None:
    """Have every waiting article suggested again, as after a change of model. A long queue takes many short writes."""
    waiting = list(Article.objects.filter(desk=desk).waiting().values_list("pk", flat=True))
    for start in range(0, len(waiting), 2000):
        request_suggestions(waiting[start : start + 2000])
