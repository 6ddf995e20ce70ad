"""An incoming article made ready for a desk, before any transaction starts."""

from dataclasses import dataclass, replace
from datetime import datetime

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.likeness import Wording, content_hash
from newsdesk.articles.models import Article
from newsdesk.core.models import Desk


@dataclass(frozen=True, slots=True)
class Arrival:
    item: IncomingArticle
    content_hash: str
    wording: Wording
    fingerprints: list[int]

    def is_newer_than(self, article: Article) -> bool:
        return self._order(article) > 0

    def is_older_than(self, article: Article) -> bool:
        order = self._order(article)
        # A date of publication is weak evidence: enough to keep a text from being replaced, and for nothing else.
        if order == 0 and not self.item.withdrawn:
            return _compare(self.item.published, article.published) < 0
        return order < 0

    def _order(self, article: Article) -> int:
        return _compare(self.item.wire_version, article.wire_version) or _compare(self.item.updated, article.updated)


def arrival(desk: Desk, item: IncomingArticle) -> Arrival:
    moments = {name: getattr(item, name) for name in ("published", "updated", "embargoed_until")}
    if zoned := {name: at.replace(tzinfo=desk.zone) for name, at in moments.items() if at and at.tzinfo is None}:
        item = replace(item, **zoned)
    wording = Wording(item.title, item.body)
    return Arrival(item, content_hash(item.title, item.body), wording, wording.fingerprints(desk.pk))


def _compare(first: int | datetime | None, second: int | datetime | None) -> int:
    if first is None or second is None or first == second:
        return 0
    return 1 if first > second else -1  # type: ignore[operator]
