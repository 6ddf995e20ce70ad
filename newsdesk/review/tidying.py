"""An editor's changes to an article's text. `content_hash` stays the source's, by which intake knows the article."""

from django.db import transaction

from newsdesk.articles.models import Article, Revision, Status
from newsdesk.articles.pending import request_suggestions
from newsdesk.core import events
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Event, User
from newsdesk.review.decisions import ArticleChanged


@transaction.atomic
def tidy(article: Article, editor: User, title: str, body: str) -> None:
    """Replace the text, and keep the one before as a revision."""
    if not (title or body):
        raise Refusal("An article needs a title or some text, so nothing was saved.")
    _replace(article, title=title.replace("\n", " "), body=body, tidied=True)
    events.append([events.event(article.desk_id, "article.tidied", article_id=article.pk, actor=editor)])


def offered_update(article: Article) -> Revision | None:
    return article.revisions.filter(offered=True).order_by("pk").last() if article.tidied else None


@transaction.atomic
def take_update(article: Article, editor: User, revision_id: int | None) -> None:
    """Show the source's newer text in place of the tidied one, which is kept as a revision."""
    update = offered_update(article)
    if not update or update.pk != revision_id:
        raise ArticleChanged
    _replace(article, title=update.title, body=update.body, content_hash=update.content_hash, tidied=False)
    keep_tidying(article, update.pk)
    update.delete()
    if article.status == Status.WAITING:
        request_suggestions([article.pk])
    events.append([events.event(article.desk_id, "article.revised", article_id=article.pk, actor=editor)])


def keep_tidying(article: Article, revision_id: int | None) -> None:
    """Turn down the updates up to this one. They stay among the revisions."""
    article.revisions.filter(offered=True, pk__lte=revision_id or 0).update(offered=False)


def _replace(article: Article, **changes: object) -> None:
    changes["version"] = article.version + 1
    if not Article.objects.filter(pk=article.pk, version=article.version).update(**changes):
        raise ArticleChanged
    tidyings = Event.objects.filter(article_id=article.pk, kind="article.tidied").values_list("actor_name", flat=True)
    article.revisions.create(
        title=article.title,
        body=article.body,
        content_hash=article.content_hash,
        wire_version=article.wire_version,
        editor_name=(tidyings.last() or "An editor") if article.tidied else "",
    )
    for name, value in changes.items():
        setattr(article, name, value)
