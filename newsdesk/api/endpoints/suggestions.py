from typing import Annotated

from django.http import JsonResponse
from ninja import Body, Router
from pydantic import Field

from newsdesk.api import grouping, schemas
from newsdesk.api.authentication import ApiRequest, Bearer
from newsdesk.api.bodies import ARTICLES_BODY, posted_articles
from newsdesk.api.deciding import Conflict
from newsdesk.api.models import TokenRole
from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers import Row
from newsdesk.suggesting.advice import NO_PREDICTION, Adviser

router = Router(tags=["Suggestions"], auth=Bearer(TokenRole.EDITOR))

Snippets = Annotated[list[schemas.Snippet], Field(max_length=schemas.MAX_SNIPPETS)]


@router.post("/suggest", response=list[schemas.Suggested], openapi_extra=ARTICLES_BODY)
def suggest(request: ApiRequest) -> JsonResponse:
    """Categories for each article, with the rule behind each. Nothing is stored."""
    # Dates play no part in a suggestion, so an ambiguous one need not be refused.
    posted = posted_articles(request, day_first=True)
    adviser = _adviser(request)
    predictions = iter(adviser.predict([item.article for item in posted if isinstance(item, Row)]))
    answers = [
        adviser.record(item.article.external_id or str(item.line), next(predictions))
        if isinstance(item, Row)
        else adviser.record(str(item.line), NO_PREDICTION)
        for item in posted
    ]
    return JsonResponse(answers, safe=False)


@router.post("/group", response=schemas.Groups)
def group_snippets(request: ApiRequest, snippets: Body[Snippets]) -> JsonResponse:
    """Arrange short texts, such as search results, under the tree. Those that fit nowhere go under “Other”."""
    return JsonResponse(schemas.Groups(groups=grouping.group(_adviser(request), snippets)).model_dump())


def _adviser(request: ApiRequest) -> Adviser:
    adviser = Adviser(request.auth.desk)
    try:
        adviser.require_model()
    except Refusal as refusal:
        raise Conflict(str(refusal)) from refusal
    return adviser
