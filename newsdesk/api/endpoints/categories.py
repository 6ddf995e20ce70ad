from django.http import HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.cache import get_conditional_response, set_response_etag
from ninja import Router
from ninja.errors import HttpError

from newsdesk.api import atom, schemas
from newsdesk.api.authentication import ApiRequest, Bearer, InAddress, with_embargoed
from newsdesk.api.models import TokenRole
from newsdesk.api.records import category_named
from newsdesk.core.errors import Refusal
from newsdesk.exchange.webhooks.messages import category_record
from newsdesk.taxonomy.tree import tree_of

router = Router(tags=["Categories"])


@router.get("/categories", response=list[schemas.Category])
def list_categories(request: ApiRequest) -> JsonResponse:
    """Each parent, followed by its children. Retired and merged categories are listed too, and marked."""
    tree = tree_of(request.auth.desk)
    feed = request.build_absolute_uri(reverse("api:feed", args=["KEY"]))
    records = [
        category_record(node, tree)
        | {
            "key": node.key,
            "description": node.description,
            "uri": node.uri,
            "retired": node.retired,
            "merged_into": target.code if node.merged_into and (target := tree.resolve(node.key)) else None,
            "feed": node.key.join(feed.rsplit("KEY", 1)),
        }
        for node in tree.nodes.values()
    ]
    return JsonResponse(records, safe=False)


@router.get(
    "/feeds/{category_key}.atom",
    url_name="feed",
    auth=[Bearer(TokenRole.READER), InAddress()],
    openapi_extra={"responses": {200: {"content": {"application/atom+xml": {}}}}},
)
def read_atom_feed(request: ApiRequest, category_key: str, include_embargoed: bool = False) -> HttpResponse:
    """The latest articles filed under a category, by key, code or name. A reader token may be given as `?token=`."""
    desk, embargoed = request.auth.desk, with_embargoed(request.auth, include_embargoed)
    tree = tree_of(desk)
    try:
        category = category_named(tree, category_key)
    except Refusal as refusal:
        raise HttpError(404, str(refusal)) from refusal
    url = request.build_absolute_uri(request.path)
    feed = atom.feed_of(desk, tree, category, url=url, embargoed=embargoed)
    response = HttpResponse(feed, content_type="application/atom+xml; charset=utf-8")
    set_response_etag(response)
    response["Cache-Control"] = "private, no-cache"
    return get_conditional_response(request, etag=response["ETag"], response=response) or response
