from django.db.models import F
from django.http import JsonResponse
from ninja import Query, Router
from ninja.errors import HttpError

from newsdesk.api import schemas
from newsdesk.api.authentication import ApiRequest, Bearer, with_embargoed
from newsdesk.api.bodies import ARTICLES_BODY, posted_articles
from newsdesk.api.deciding import record_decision
from newsdesk.api.models import TokenRole
from newsdesk.api.records import article_records, category_named
from newsdesk.articles.models import Article, Status
from newsdesk.exchange import news
from newsdesk.exchange.readers import Row
from newsdesk.review.models import Filing
from newsdesk.taxonomy.tree import tree_of

router = Router(tags=["Articles"])


@router.post("/articles", response=list[schemas.Receipt], auth=Bearer(TokenRole.EDITOR), openapi_extra=ARTICLES_BODY)
def submit_articles(request: ApiRequest) -> JsonResponse:
    """Add articles to the review queue, or revise or withdraw them. Sending the same again changes nothing."""
    posted = posted_articles(request)
    articles = [item.article for item in posted if isinstance(item, Row)]
    receipts = iter(news.receive_all(request.auth.desk, request.auth.token.channel, articles))
    answers = []
    for item in posted:
        if isinstance(item, Row):
            receipt = next(receipts)
            answers.append({"id": item.article.external_id, "key": receipt.article.key, "outcome": receipt.outcome})
        else:
            answers.append({"id": "", "key": "", "outcome": "skipped"})
    return JsonResponse(answers, safe=False)


@router.get("/articles", response=schemas.ArticlePage)
def list_articles(request: ApiRequest, wanted: Query[schemas.ArticleFilter]) -> JsonResponse:
    """In the order of arrival."""
    desk, embargoed = request.auth.desk, with_embargoed(request.auth, wanted.include_embargoed)
    # Given the plain column, SQLite reads and sorts the whole desk, where it could walk on from the cursor.
    later = Article.objects.alias(its_desk=F("desk_id") + 0).filter(its_desk=desk.pk, pk__gt=wanted.cursor)
    matching = later if embargoed else later.released()
    for field, value in {"status": wanted.status, "external_id": wanted.id, "url": wanted.url}.items():
        if value:
            matching = matching.filter(pk__in=desk.articles.filter(**{field: value}).values("pk"))
    if wanted.category:
        tree = tree_of(desk)
        keys = tree.keys_under(category_named(tree, wanted.category).key)
        filed = Filing.objects.filter(category_id__in=keys, article__gt=wanted.cursor).values("article")
        matching = matching.filter(pk__in=filed).exclude(status=Status.WITHDRAWN)
    ids = list(matching.order_by("pk").values_list("pk", flat=True)[: wanted.limit + 1])
    page = ids[: wanted.limit]
    records = article_records(desk, page, embargoed=embargoed)
    cursor = page[-1] if page else wanted.cursor
    return JsonResponse({"articles": list(records.values()), "cursor": cursor, "more": len(ids) > len(page)})


@router.get("/articles/{article_key}", response=schemas.Article)
def read_article(request: ApiRequest, article_key: schemas.Text, include_embargoed: bool = False) -> JsonResponse:
    return _answer(request, _article(request, article_key, include_embargoed), include_embargoed)


@router.post("/articles/{article_key}/decision", response=schemas.Article, auth=Bearer(TokenRole.EDITOR))
def decide(
    request: ApiRequest, article_key: schemas.Text, decision: schemas.DecisionIn, include_embargoed: bool = False
) -> JsonResponse:
    """File the article under exactly these categories, or reject it. It trains the model, so send only people's."""
    article = _article(request, article_key, include_embargoed)
    record_decision(request.auth, article, decision)
    return _answer(request, article, include_embargoed)


def _article(request: ApiRequest, key: str, include_embargoed: bool) -> Article:
    embargoed = with_embargoed(request.auth, include_embargoed)
    article = request.auth.desk.articles.filter(key=key).defer("body").first()
    if article and (embargoed or not article.is_embargoed):
        return article
    raise _not_found()


def _answer(request: ApiRequest, article: Article, include_embargoed: bool) -> JsonResponse:
    if records := article_records(request.auth.desk, [article.pk], embargoed=include_embargoed):
        return JsonResponse(records[article.pk])
    raise _not_found()


def _not_found() -> HttpError:
    return HttpError(404, "No article has this key, or it is under an embargo.")
