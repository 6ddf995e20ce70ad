"""Which article an editor gets next."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from django.db.models import Q

from newsdesk.articles.models import Article, ArticleQuerySet, Status
from newsdesk.core.models import Desk, User
from newsdesk.review import claims, deferring
from newsdesk.review.filters import Filters

# Editors who ask at the same moment see the same candidates, and all but one lose each of them.
CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class Leftovers:
    """Why articles still wait although an editor's queue is empty."""

    skipped: int
    with_colleagues: int
    filtered_out: int


@dataclass(frozen=True, slots=True)
class Queue:
    """A desk's waiting articles, as one editor has narrowed and ordered them."""

    desk: Desk
    editor: User
    filters: Filters

    @property
    def waiting_filters(self) -> Filters:
        return replace(self.filters, status=Status.WAITING)

    @property
    def waiting(self) -> ArticleQuerySet:
        return self.waiting_filters.articles(self.desk)

    def claim_next(self) -> int | None:
        """With nothing else left, or for an urgent one, this takes an article that a colleague has only reserved."""
        reserved = claims.available_to(self.editor, take_over=True)
        for available in (claims.available_to(self.editor) | Q(urgent=True) & reserved, reserved):
            if article_id := self._first_won(available, claims.claim):
                return article_id
        return None

    def reserve_next(self, after: int) -> int | None:
        return self._first_won(claims.available_to(self.editor) & ~Q(pk=after), claims.reserve)

    def leftovers(self) -> Leftovers:
        passing = self.waiting.count()
        skipped = self.waiting.filter(pk__in=deferring.skips_of(self.editor).values("article")).count()
        return Leftovers(skipped, passing - skipped, Article.objects.filter(desk=self.desk).waiting().count() - passing)

    def _first_won(self, available: Q, hold: Callable[[int, User], bool]) -> int | None:
        for line in self._lines():
            lost: list[int] = []
            while candidates := list(line.filter(available).exclude(pk__in=lost).values_list("pk")[:CANDIDATES]):
                for (article_id,) in candidates:
                    if hold(article_id, self.editor):
                        return article_id
                    lost.append(article_id)
        return None

    def _lines(self) -> Iterator[ArticleQuerySet]:
        """What was passed to the editor comes first, whatever their filters."""
        passes = deferring.passes().filter(colleague=self.editor, article__desk=self.desk)
        if passed := list(passes.filter(article__status=Status.WAITING).values_list("article", flat=True)):
            yield Article.objects.filter(pk__in=passed).order_by("-urgent", "pk")
        yield self.waiting.exclude(pk__in=deferring.kept_from(self.editor).values("article"))
