"""One page of the article list with its counts, at a cost that does not grow with the archive."""

from dataclasses import dataclass, replace

from django.core.paginator import Page, Paginator

from newsdesk.articles.models import Status
from newsdesk.core.models import Desk
from newsdesk.review.filters import Filters

PAGE_SIZE = 50
COUNTED = 25_000
# Asked for the first of so few, a database may walk the whole archive in order to find them.
FETCHED_WHOLE = 2_000


@dataclass(frozen=True, slots=True)
class Count:
    number: int
    or_more: bool

    def __str__(self) -> str:
        return f"{self.number:,}{'+' * self.or_more}"


@dataclass(frozen=True, slots=True)
class Listing:
    page: Page
    """Of article ids."""
    counts: dict[str, Count]
    """How many articles of each status pass the other filters. The total stands under the empty status."""


def listing(desk: Desk, filters: Filters, page_number: str) -> Listing:
    # Counting always reaches past the page that was asked for, so that there is a next one.
    reach = COUNTED + PAGE_SIZE * (int(page_number) - 1 if page_number.isdecimal() and len(page_number) < 9 else 0)
    counts = {status: _count(desk, replace(filters, status=status), reach) for status in Status.values}
    counts[""] = Count(sum(c.number for c in counts.values()), any(c.or_more for c in counts.values()))
    ids, total = filters.articles(desk).values_list("pk", flat=True), counts[filters.status].number
    pages = Paginator(list(ids) if total <= FETCHED_WHOLE else ids, PAGE_SIZE)
    pages.count = total
    return Listing(pages.get_page(page_number), counts)


def _count(desk: Desk, filters: Filters, reach: int) -> Count:
    """The queue is work to do, so it is counted in full."""
    passing = filters.articles(desk).order_by()
    if filters.status == Status.WAITING:
        return Count(passing.count(), or_more=False)
    found = passing[: reach + 1].count()
    return Count(min(found, reach), or_more=found > reach)
