from django.urls import reverse

from newsdesk.review.filters import Filters


def address(name: str, filters: Filters, *parts: int) -> str:
    """Filters travel in the address, so that a queue can be bookmarked and two tabs can differ."""
    return f"{reverse(name, args=parts)}?{filters.query_string}".removesuffix("?")
