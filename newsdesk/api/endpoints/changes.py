from django.http import JsonResponse
from ninja import Query, Router

from newsdesk.api import schemas
from newsdesk.api.authentication import ApiRequest, with_embargoed
from newsdesk.api.records import Record, article_records
from newsdesk.core.models import Event
from newsdesk.taxonomy.tree import Tree, tree_of

router = Router(tags=["Changes"])

KINDS = [
    *(f"article.{what}" for what in ("received", "revised", "tidied", "withdrawn", "reinstated", "released")),
    *("article.deleted", "decision.made", "decision.undone", "category.changed"),
]


@router.get("/changes", response=schemas.ChangePage)
def list_changes(request: ApiRequest, wanted: Query[schemas.Paging]) -> JsonResponse:
    """What has happened since the cursor, oldest first. Ask again with the answer's `cursor` while `more` is true."""
    desk, embargoed = request.auth.desk, with_embargoed(request.auth, wanted.include_embargoed)
    events = list(desk.events.filter(pk__gt=wanted.cursor, kind__in=KINDS).order_by("pk")[: wanted.limit + 1])
    page, tree = events[: wanted.limit], tree_of(desk)
    ids = {event.article_id for event in page if event.article_id}
    articles = article_records(desk, ids, embargoed=embargoed)
    changes = [
        {"sequence": event.pk, "type": event.kind, "at": event.created} | subject
        for event in page
        if (subject := _subject(event, articles, tree))
    ]
    cursor = page[-1].pk if page else wanted.cursor
    return JsonResponse({"changes": changes, "cursor": cursor, "more": len(events) > len(page)})


def _subject(event: Event, articles: dict[int, Record], tree: Tree) -> Record | None:
    """`None` for an article that is embargoed or deleted. Its release or its deletion is a later event."""
    if event.kind == "category.changed":
        codes = [tree.nodes[key].code for key in event.data["keys"] if key in tree.nodes]
        return {"action": event.data["action"], "category_codes": codes}
    if event.kind == "article.deleted":
        # Not its id, which may be a telling one, of a story that was under an embargo.
        return {"key": event.data["key"]}
    return {"article": articles[event.article_id]} if event.article_id in articles else None
