"""A category's filed articles as an Atom feed."""

import re
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max
from django.template.loader import render_to_string

from newsdesk.articles.models import Article
from newsdesk.core.models import Desk, Event
from newsdesk.exchange.exports.articles import OutgoingArticle, outgoing
from newsdesk.review.models import Filing
from newsdesk.taxonomy.tree import Node, Tree

ENTRIES = 50
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Entry:
    article: OutgoingArticle
    changed: datetime

    @property
    def link(self) -> str:
        return self.article.url if self.article.url.lower().startswith(("http://", "https://")) else ""


def feed_of(desk: Desk, tree: Tree, category: Node, *, url: str, embargoed: bool) -> str:
    """The articles that changed last, so that a withdrawal or a release of an old one is seen too."""
    filed = Filing.objects.filter(category_id__in=tree.keys_under(category.key)).values("article_id")
    events = Event.objects.filter(article_id__in=filed)
    if not embargoed:
        events = events.exclude(article_id__in=Article.objects.filter(awaits_release=True).embargoed().values("pk"))
    latest = dict(events.values_list("article_id").annotate(last=Max("pk")).order_by("-last")[:ENTRIES])
    moments = dict(Event.objects.filter(pk__in=latest.values()).values_list("article_id", "created"))
    chosen = Article.objects.filter(pk__in=latest)
    changed = {key: moments[pk] for pk, key in chosen.values_list("pk", "key")}
    entries = [Entry(a, changed[a.key]) for a in outgoing(desk, chosen, embargoed=embargoed) if a.key in changed]
    entries.sort(key=lambda entry: entry.changed, reverse=True)
    updated = entries[0].changed if entries else category.created
    context = {"desk": desk, "category": category, "entries": entries, "updated": updated, "url": url}
    return _NOT_XML.sub("", render_to_string("api/feed.xml", context))
