"""Leaving an article undecided: skipping it, or passing it to a colleague."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from newsdesk.articles.models import Article, Status
from newsdesk.core import events
from newsdesk.core.models import Desk, User
from newsdesk.review import claims
from newsdesk.review.decisions import ArticleChanged
from newsdesk.review.models import Deferral

# After this an article is back in everyone's queue, so that none is stranded with someone who is away.
LASTS = timedelta(hours=24)


def standing() -> QuerySet[Deferral]:
    return Deferral.objects.filter(created__gt=timezone.now() - LASTS)


def skips_of(editor: User) -> QuerySet[Deferral]:
    return standing().filter(editor=editor, colleague=None)


def passes() -> QuerySet[Deferral]:
    """A colleague who skips what was passed to them leaves it to everyone."""
    declined = standing().filter(article=OuterRef("article"), editor=OuterRef("colleague"), colleague=None)
    return standing().filter(~Exists(declined), colleague__isnull=False)


def kept_from(editor: User) -> QuerySet[Deferral]:
    """The editor's own skips, and what has been passed to someone else."""
    return skips_of(editor) | passes().exclude(colleague=editor)


def colleagues(desk: Desk, editor: User) -> QuerySet[User]:
    on_desk = Q(pk__in=desk.memberships.values("user")) | Q(is_superuser=True)
    return User.objects.filter(on_desk, is_active=True).exclude(pk=editor.pk).order_by("first_name", "username")


@transaction.atomic
def skip(article: Article, editor: User) -> None:
    Deferral.objects.filter(created__lte=timezone.now() - LASTS, colleague=None).delete()
    article.deferrals.filter(editor=editor, colleague=None).delete()
    article.deferrals.create(editor=editor)
    if article.claimed_by_id == editor.pk:
        claims.release(article.pk)


@transaction.atomic
def pass_on(article: Article, editor: User, colleague: User, note: str) -> None:
    if not Article.objects.filter(pk=article.pk, status=Status.WAITING).update(claimed_by=None, claimed_until=None):
        raise ArticleChanged
    if standing().filter(article=article, editor=editor, colleague=colleague, note=note).exists():
        return
    article.deferrals.all().delete()
    article.deferrals.create(editor=editor, colleague=colleague, note=note)
    _log_pass(article, editor, colleague, note)


@transaction.atomic
def take_back(deferral: Deferral) -> None:
    deferral.delete()
    if deferral.colleague_id:
        _log_pass(deferral.article, deferral.editor, deferral.editor, "")


def bring_back_skipped(desk: Desk, editor: User) -> None:
    skips_of(editor).filter(article__desk=desk).delete()


def _log_pass(article: Article, editor: User, to: User, note: str) -> None:
    passed = events.event(article.desk_id, "article.passed", article_id=article.pk, actor=editor, to=str(to), note=note)
    events.append([passed])
