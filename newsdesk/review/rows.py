"""Articles as the lines of a list, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models.functions import Substr

from newsdesk.articles.models import Article, Status
from newsdesk.core.models import User
from newsdesk.review import claims, deferring
from newsdesk.review.models import Filing
from newsdesk.suggesting.models import Suggestion, SuggestionSet
from newsdesk.taxonomy.tree import Node, Tree

OPENING_LENGTH = 120


@dataclass(frozen=True, slots=True)
class Row:
    """What `review/row.html` shows. `article` comes without its body."""

    article: Article
    heading: str
    # Those that it is filed under or, while it waits, those that would start ticked.
    categories: list[Node]
    suggestion_set_id: int | None
    off_topic: bool
    spot_check: bool
    # The colleague who has it open, or to whom it was passed.
    colleague: User | None

    @property
    def token(self) -> str:
        """The article exactly as it is listed, for deciding it in bulk."""
        return f"{self.article.pk}:{self.article.version}:{self.suggestion_set_id or 0}"


def rows_for(article_ids: Sequence[int], tree: Tree, viewer: User) -> list[Row]:
    """In the order given."""
    found = Article.objects.filter(pk__in=article_ids).select_related("source", "claimed_by", "spot_check")
    openings = found.defer("body", "hints").annotate(opening=Substr("body", 1, OPENING_LENGTH))
    articles = {article.pk: article for article in openings}
    waiting = [pk for pk, article in articles.items() if article.status == Status.WAITING]
    current = SuggestionSet.objects.filter(article__in=waiting, is_current=True).only("article_id", "off_topic")
    sets = {stored.article_id: stored for stored in current}
    passes = deferring.passes().filter(article__in=waiting).exclude(colleague=viewer)
    passed_to = {deferral.article_id: deferral.colleague for deferral in passes.select_related("colleague")}
    keys = _category_keys(list(articles), list(sets.values()))
    rows = []
    for article in (articles[pk] for pk in article_ids if pk in articles):
        stored, waits = sets.get(article.pk), article.status == Status.WAITING
        spot_check = waits and hasattr(article, "spot_check")
        nodes = [node for node in tree.labels(keys[article.pk]) if not (waits and node.retired)]
        rows.append(
            Row(
                article=article,
                heading=article.title or f"{article.opening}…",
                categories=[] if spot_check else nodes,
                suggestion_set_id=stored.pk if stored else None,
                off_topic=bool(stored and stored.off_topic),
                spot_check=spot_check,
                colleague=claims.holder(article, viewer) or passed_to.get(article.pk),
            )
        )
    return rows


def _category_keys(article_ids: list[int], sets: list[SuggestionSet]) -> dict[int, list[str]]:
    filed = Filing.objects.filter(article__in=article_ids).order_by("position").values_list("article", "category")
    ticked = Suggestion.objects.filter(suggestion_set__in=sets, best_guess=False)
    keys = defaultdict(list)
    for article_id, key in [*filed, *ticked.values_list("suggestion_set__article", "category")]:
        keys[article_id].append(key)
    return keys
