"""Claims keep two editors off one article. They only save wasted work: `Article.version` is what guards a decision."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.core.models import User

# The article on an editor's screen. An open page renews the claim for as long as they are at work.
CLAIM = timedelta(minutes=5)
# The one that their page has loaded ahead. A claim with no more than this to run can be taken over.
RESERVATION = timedelta(seconds=45)


def available_to(editor: User, *, take_over: bool = False) -> Q:
    ends_by = timezone.now() + (RESERVATION if take_over else timedelta())
    return Q(claimed_by=None) | Q(claimed_by=editor) | Q(claimed_until__lte=ends_by)


def claim(article_id: int, editor: User) -> bool:
    """Whether the editor now holds the article."""
    return _hold(article_id, editor, available_to(editor, take_over=True), CLAIM)


def reserve(article_id: int, editor: User) -> bool:
    return _hold(article_id, editor, available_to(editor), RESERVATION)


def release(article_id: int) -> None:
    Article.objects.filter(pk=article_id).update(claimed_by=None, claimed_until=None)


def release_others(editor: User, article_id: int | None) -> None:
    """Give up whatever else the editor holds."""
    held = list(Article.objects.filter(claimed_by=editor).exclude(pk=article_id or 0).values_list("pk", flat=True))
    if held:
        Article.objects.filter(pk__in=held, claimed_by=editor).update(claimed_by=None, claimed_until=None)


def holder(article: Article, editor: User) -> User | None:
    """The colleague who has this article open."""
    is_open = article.claimed_until and article.claimed_until > timezone.now() + RESERVATION
    return article.claimed_by if is_open and article.claimed_by_id != editor.pk else None


def _hold(article_id: int, editor: User, available: Q, length: timedelta) -> bool:
    now, article = timezone.now(), Article.objects.filter(pk=article_id).waiting()
    # Pages ask every few seconds, and on SQLite even an update that matches nothing waits for other writers.
    if article.filter(claimed_by=editor, claimed_until__range=(now + length / 2, now + length)).exists():
        return True
    article = article.filter(available)
    return article.exists() and bool(article.update(claimed_by=editor, claimed_until=now + length))
