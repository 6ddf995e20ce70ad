"""Answering requests for suggestions, a leased batch at a time."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from newsdesk.articles.models import Article, Status, SuggestionRequest
from newsdesk.articles.pending import request_suggestions_for_queue
from newsdesk.core.errors import DATABASE_OUTAGES
from newsdesk.core.running import LEASE, Run
from newsdesk.suggesting import storing
from newsdesk.suggesting.advice import Advice, Adviser
from newsdesk.suggesting.models import SuggestionSet

log = logging.getLogger(__name__)

BATCH_SIZE = 100
# An article that kills its worker takes its batch with it, so after this many tries each goes alone.
TRIES_IN_A_BATCH = 2
MAX_TRIES = 5
WAIT_FOR_EDITOR = timedelta(seconds=20)


def suggest_next_batch() -> list[SuggestionSet] | None:
    """Returns the sets that were stored, or `None` when no request is due."""
    lease = timezone.now() + LEASE
    tries = _claim(lease)
    if not tries:
        return None
    try:
        return _answer(tries, lease)
    except DATABASE_OUTAGES:
        # Not the articles' fault, so the try is not held against them, if the database will take even that.
        SuggestionRequest.objects.filter(pk__in=tries, due=lease).update(due=timezone.now(), attempts=F("attempts") - 1)
        raise


def _answer(tries: dict[int, int], lease: datetime) -> list[SuggestionSet]:
    by_desk = defaultdict(list)
    for article in Article.objects.filter(pk__in=tries).select_related("source").prefetch_related("desk"):
        by_desk[article.desk].append(article)
    stored = []
    for desk, articles in by_desk.items():
        adviser = Adviser(desk)
        if tries[articles[0].pk] >= MAX_TRIES:
            answers: Sequence[Advice | str] = ["The worker stopped each time that it read this article."]
        else:
            answers = _advise(adviser, articles)
        stored += _store(adviser, dict(zip(articles, answers, strict=True)), lease)
    return stored


def refresh_suggestions(run: Run) -> str:
    request_suggestions_for_queue(run.desk)
    return "Asked for new suggestions for the waiting articles."


def _claim(lease: datetime) -> dict[int, int]:
    """The leased articles, and how often each was tried before. The newest go first, ahead of any backlog."""
    due = SuggestionRequest.objects.filter(due__lte=timezone.now()).order_by("-pk")
    if not due.exists():
        return {}
    with transaction.atomic():
        tries = dict(due.select_for_update(skip_locked=True).values_list("pk", "attempts")[:BATCH_SIZE])
        if suspect := next((pk for pk, count in tries.items() if count >= TRIES_IN_A_BATCH), None):
            tries = {suspect: tries[suspect]}
        SuggestionRequest.objects.filter(pk__in=tries).update(due=lease, attempts=F("attempts") + 1)
    return tries


def _advise(adviser: Adviser, articles: list[Article]) -> Sequence[Advice | str]:
    """Advice for each article, or why there is none. One that the classifier fails on does not hold up the rest."""
    try:
        return adviser.advise(articles)
    except Exception as error:
        if len(articles) == 1:
            log.exception("The classifier failed on article %s", articles[0].pk)
            return [f"The classifier failed on this article ({type(error).__name__})."]
        half = len(articles) // 2
        return [*_advise(adviser, articles[:half]), *_advise(adviser, articles[half:])]


@transaction.atomic
def _store(adviser: Adviser, answers: dict[Article, Advice | str], lease: datetime) -> list[SuggestionSet]:
    now, ids = timezone.now(), [article.pk for article in answers]
    locked = Article.objects.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk")
    claims = {
        pk: until
        for pk, status, until in locked.values_list("pk", "status", "claimed_until")
        if status == Status.WAITING
    }
    # A request that was renewed meanwhile has another `due`: its text or its model has changed.
    requests = SuggestionRequest.objects.filter(pk__in=ids, due=lease)
    wanted = set(requests.values_list("pk", flat=True)) & claims.keys()
    # Suggestions never change under an editor's hands, unless the text itself did.
    in_hand = set(
        SuggestionSet.objects.filter(
            article_id__in=[pk for pk, until in claims.items() if until and until > now],
            is_current=True,
            content_hash=F("article__content_hash"),
        ).values_list("article_id", flat=True)
    )
    requests.filter(pk__in=in_hand).update(due=now + WAIT_FOR_EDITOR, attempts=0)
    requests.delete()
    return storing.replace(adviser, {a: answer for a, answer in answers.items() if a.pk in wanted - in_hand})
