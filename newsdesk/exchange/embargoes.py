"""The end of an embargo is an event, so that webhooks and readers of the change cursor learn of the article."""

from django.db import transaction

from newsdesk.articles.models import Article
from newsdesk.core import events

BATCH_SIZE = 500


def announce_releases() -> None:
    ended = Article.objects.filter(awaits_release=True).released()
    while desk_id := ended.order_by("embargoed_until").values_list("desk_id", flat=True).first():
        with transaction.atomic():
            of_desk = ended.filter(desk_id=desk_id).select_for_update(no_key=True).order_by("pk")
            ids = list(of_desk.values_list("pk", flat=True)[:BATCH_SIZE])
            Article.objects.filter(pk__in=ids).update(awaits_release=False)
            events.append([events.event(desk_id, "article.released", article_id=pk) for pk in ids])
