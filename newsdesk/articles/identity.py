"""Which stored article, if any, an arrival is a version of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from newsdesk.articles.arrivals import Arrival
from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.likeness import Wording, content_hash
from newsdesk.articles.models import Article, Revision
from newsdesk.core.models import Desk

# Some feeds give every story the same id or link. A new text is compared with this many of the latest.
_COMPARED = 10
_NEWS_DAY = timedelta(hours=18)

Name = tuple[str, str]
_NAMELESS: Name = ("", "")


class KnownArticles:
    """The stored articles that a batch could be about, found by index and locked until its transaction ends."""

    def __init__(self, desk: Desk, channel: str, arrivals: Sequence[Arrival]) -> None:
        self._by_name: dict[Name, list[Article]] = defaultdict(list)
        self._by_text: dict[str, list[Article]] = defaultdict(list)
        self._by_key: dict[str, Article] = {}
        self._wordings: dict[str, list[Wording]] = {}
        self._texts_had: set[tuple[str, str]] = set()
        found = Article.objects.filter(pk__in=_candidate_ids(desk, channel, arrivals))
        stored = {article.pk: article for article in found.select_for_update().order_by("pk")}
        for article in stored.values():
            self.add(article, by_name=article.channel == channel)
        revisions = Revision.objects.filter(article_id__in=stored)
        for article_id, digest in revisions.values_list("article_id", "content_hash"):
            self.note_text(stored[article_id], digest)
        # The source knows nothing of an editor's changes, so its next version resembles its own last one.
        tidied = [pk for pk, article in stored.items() if article.tidied]
        for revision in Revision.objects.filter(article_id__in=tidied, editor_name=""):
            self._wordings_of(stored[revision.article_id]).append(Wording(revision.title, revision.body))

    def add(self, article: Article, *, by_name: bool = True) -> None:
        self._by_key[article.key] = article
        if by_name:
            for name in _names(article):
                self._by_name[name].append(article)
            self._by_text[article.content_hash].append(article)
        self._texts_had.add((article.key, article.content_hash))
        if article.tidied:
            self._texts_had.add((article.key, content_hash(article.title, article.body)))

    def note_text(self, article: Article, digest: str) -> None:
        self._texts_had.add((article.key, digest))
        self._by_text[digest].append(article)

    def note_version(self, article: Article, arrival: Arrival) -> None:
        self.note_text(article, arrival.content_hash)
        self._wordings_of(article).append(arrival.wording)

    def has_had(self, article: Article, arrival: Arrival) -> bool:
        return (article.key, arrival.content_hash) in self._texts_had

    def has_key(self, key: str) -> bool:
        return key in self._by_key

    def match(self, arrival: Arrival) -> Article | None:
        item = arrival.item
        keyed = self._by_key.get(item.key)
        if item.key and not keyed:
            # Our own export tells its articles apart by key, even where two channels used one id.
            return None
        if keyed and (item.withdrawn or self.has_had(keyed, arrival)):
            return keyed
        for article in self._by_text.get(arrival.content_hash, ()) if item.title or item.body else ():
            if not _names(item) or set(_names(item)) & set(_names(article)):
                return article
        same_id = self._latest(("external_id", item.external_id))
        same_url = self._latest(("url", item.url))
        # Under two different ids, a shared link may be no more than a home page.
        renamed = [a for a in same_url if item.external_id and a.external_id not in ("", item.external_id)]
        named = [*filter(None, [keyed]), *same_id, *(a for a in same_url if not any(a is b for b in renamed))]
        return (
            self._closest(arrival, (article for article in named if self._tells_same_story(article, arrival)))
            or next((article for article in named if _must_be_same(article, item)), None)
            or self._closest(arrival, (article for article in renamed if self._has_same_words(article, arrival)))
        )

    def _latest(self, name: Name) -> list[Article]:
        return self._by_name.get(name, [])[: -_COMPARED - 1 : -1]

    def _wordings_of(self, article: Article) -> list[Wording]:
        return self._wordings.setdefault(article.key, [Wording(article.title, article.body)])

    def _tells_same_story(self, article: Article, arrival: Arrival) -> bool:
        item = arrival.item
        if item.title and item.published and (item.title, item.published) == (article.title, article.published):
            return True
        days_apart = bool(item.published and article.published and abs(item.published - article.published) > _NEWS_DAY)
        versions = self._wordings_of(article)[-_COMPARED:]
        return any(arrival.wording.is_same_story(version, days_apart=days_apart) for version in versions)

    def _has_same_words(self, article: Article, arrival: Arrival) -> bool:
        return arrival.wording.overlap(self._wordings_of(article)[0]) >= 0.75

    def _closest(self, arrival: Arrival, articles: Iterable[Article]) -> Article | None:
        return max(articles, key=lambda article: arrival.wording.overlap(self._wordings_of(article)[0]), default=None)


def _must_be_same(article: Article, item: IncomingArticle) -> bool:
    """A withdrawal has no story to compare, and a source that numbers its versions may rewrite one entirely."""
    versions = {item.wire_version, article.wire_version}
    return item.withdrawn or not (article.title or article.body) or (None not in versions and len(versions) == 2)


def _names(article: Article | IncomingArticle) -> list[Name]:
    return [name for name in (("external_id", article.external_id), ("url", article.url)) if name[1]]


def _candidate_ids(desk: Desk, channel: str, arrivals: Sequence[Arrival]) -> set[int]:
    on_desk = Article.objects.filter(desk=desk)
    ids = set(on_desk.filter(key__in={a.item.key for a in arrivals} - {""}).values_list("pk", flat=True))
    for field in ("external_id", "url"):
        values = {getattr(arrival.item, field) for arrival in arrivals} - {""}
        sharing = defaultdict(list)
        for value, pk in on_desk.filter(channel=channel, **{f"{field}__in": values}).values_list(field, "pk"):
            sharing[value].append(pk)
        ids.update(pk for group in sharing.values() for pk in sorted(group)[-_COMPARED:])
    hashes = {arrival.content_hash for arrival in arrivals}
    wanted = {(arrival.content_hash, name) for arrival in arrivals for name in _names(arrival.item) or [_NAMELESS]}
    # The channel is compared here, or the database may prefer an index that spans all of the channel.
    same_text = on_desk.filter(content_hash__in=hashes).values_list(
        "pk", "channel", "content_hash", "external_id", "url"
    )
    for pk, its_channel, digest, external_id, url in same_text:
        names = (_NAMELESS, ("external_id", external_id), ("url", url))
        if its_channel == channel and any((digest, name) in wanted for name in names):
            ids.add(pk)
    return ids
