from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain

from django.core.exceptions import PermissionDenied
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from newsdesk.articles.models import ArticleQuerySet
from newsdesk.articles.search.matching import matches
from newsdesk.articles.search.query import parse
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Role
from newsdesk.exchange.exports.formats import FORMATS, export
from newsdesk.review.filters import Filters
from newsdesk.review.grouping import in_group
from newsdesk.taxonomy.tree import tree_of


@Access.EDITORS
@require_GET
def export_articles(request: DeskRequest) -> StreamingHttpResponse:
    format_name = request.GET.get("format", "jsonl")
    if format_name not in FORMATS:
        raise Refusal(f"The format must be one of {', '.join(FORMATS)}.")
    embargoed = request.GET.get("embargoed") == "yes"
    if embargoed and request.role is not Role.ADMIN:
        raise PermissionDenied
    name = f"articles-{timezone.localdate(timezone=request.desk.zone)}"
    return download(export(request.desk, _listed(request), format_name, embargoed=embargoed), name, format_name)


def _listed(request: DeskRequest) -> ArticleQuerySet:
    """What the article list, or the search page, shows for this query string."""
    articles = Filters.from_query(request.GET).articles(request.desk)
    if "q" not in request.GET:
        return articles
    terms, group = parse(request.GET["q"]), request.GET.get("group")
    among = in_group(articles, group, tree_of(request.desk)) if group else articles
    return articles.filter(pk__in=matches(among, terms) if terms else [])


def download(content: Iterator[bytes], name: str, format_name: str) -> StreamingHttpResponse:
    chosen = FORMATS[format_name]
    # Without this mark, Excel reads a CSV file in a Windows code page.
    response = StreamingHttpResponse(
        chain([BOM_UTF8], content) if format_name == "csv" else content, chosen.content_type
    )
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{chosen.extension}") or ""
    return response
