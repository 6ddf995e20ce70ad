from django.db.models import Exists, OuterRef
from django.http import JsonResponse
from ninja import Query, Router
from ninja.errors import HttpError

from newsdesk.api import schemas
from newsdesk.api.authentication import ApiRequest, Bearer, with_embargoed
from newsdesk.api.bodies import ARTICLES_BODY, posted_articles
from newsdesk.api.deciding import record_decision
from newsdesk.api.models import TokenRole
from newsdesk.api.records import article_records, category_named
from newsdesk.articles.models import Article, ArticleQuerySet, Status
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
    desk, visible = request.auth.desk, _visible(request, wanted.include_embargoed)
    exactly = {"status": wanted.status, "external_id": wanted.id, "url": wanted.url}
    matching = visible.filter(pk__gt=wanted.cursor, **{name: value for name, value in exactly.items() if value})
    if wanted.category:
        tree = tree_of(desk)
        keys = tree.keys_under(category_named(tree, wanted.category).key)
        filed = Filing.objects.filter(article=OuterRef("pk"), category_id__in=keys)
        matching = matching.filter(Exists(filed)).exclude(status=Status.WITHDRAWN)
    ids = list(matching.order_by("pk").values_list("pk", flat=True)[: wanted.limit + 1])
    page = ids[: wanted.limit]
    records = article_records(desk, page, embargoed=wanted.include_embargoed)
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


def _visible(request: ApiRequest, include_embargoed: bool) -> ArticleQuerySet:
    articles = Article.objects.filter(desk=request.auth.desk)
    return articles if with_embargoed(request.auth, include_embargoed) else articles.released()


def _article(request: ApiRequest, key: str, include_embargoed: bool) -> Article:
    if article := _visible(request, include_embargoed).filter(key=key).defer("body").first():
        return article
    raise _not_found()


def _answer(request: ApiRequest, article: Article, include_embargoed: bool) -> JsonResponse:
    if records := article_records(request.auth.desk, [article.pk], embargoed=include_embargoed):
        return JsonResponse(records[article.pk])
    raise _not_found()


def _not_found() -> HttpError:
    return HttpError(404, "No article has this key, or it is under an embargo.")
