"""A quick yes or no on likely articles that were filed before a category could be chosen."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST

from newsdesk.articles.models import Article
from newsdesk.articles.search.excerpts import Highlighter
from newsdesk.articles.search.query import phrases
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.review import catching_up
from newsdesk.suggesting.cold_start import cues_of
from newsdesk.taxonomy.tree import Node, Tree, tree_of
from newsdesk.taxonomy.views.screen import node_or_404

AT_ONCE = 20
ANSWERS = {"yes": catching_up.say_yes, "no": catching_up.say_no, "undo": catching_up.take_back}


@dataclass(frozen=True, slots=True)
class Question:
    article: Article
    title: str
    excerpt: str
    filed_under: list[Node]


@Access.ADMINS
@require_GET
def older_articles(request: DeskRequest, category_key: str) -> HttpResponse:
    tree = tree_of(request.desk)
    node = tree.resolve(category_key) or node_or_404(tree, category_key)
    cues = cues_of(node, tree)
    skipped = _number(request.GET.get("skip", "")) or 0
    likely = catching_up.likely_articles(request.desk, tree, node, cues)[skipped:]
    context = {
        "node": node,
        "cues": cues,
        "questions": _questions(likely[:AT_ONCE], tree, node),
        "skipped": skipped,
        "left": len(likely),
        "has_more": len(likely) > AT_ONCE,
    }
    return render(request, "taxonomy/older.html", context)


@Access.ADMINS
@require_POST
def answer(request: DeskRequest, category_key: str, article_id: int) -> HttpResponse:
    tree = tree_of(request.desk)
    node = node_or_404(tree, category_key)
    get_object_or_404(request.desk.articles.only("pk"), pk=article_id)
    given, version = request.POST.get("answer", ""), _number(request.POST.get("version", ""))
    if given not in ANSWERS or version is None:
        raise Refusal("Answer with yes or no.")
    ANSWERS[given](request.desk, node, article_id, version, request.user)
    [question] = _questions([article_id], tree, node)
    return render(request, "taxonomy/question.html", {"node": node, "question": question, "answer": given})


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _questions(article_ids: Sequence[int], tree: Tree, node: Node) -> list[Question]:
    articles = Article.objects.select_related("source").prefetch_related("filings").in_bulk(article_ids)
    marker = Highlighter(phrases([node.name, *cues_of(node, tree)]))
    return [
        Question(
            article,
            marker.marked(str(article)),
            marker.excerpt(article.body),
            tree.labels(filing.category_id for filing in sorted(article.filings.all(), key=lambda each: each.position)),
        )
        for article in filter(None, map(articles.get, article_ids))
    ]
