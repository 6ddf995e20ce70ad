"""The review page and its two parts: the bar, and the sheet that holds one article."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.cache import patch_vary_headers
from django.utils.functional import cached_property

from newsdesk.articles.models import Article
from newsdesk.core.access import DeskRequest
from newsdesk.review import claims, steps
from newsdesk.review.choices import Choices
from newsdesk.review.filters import FilterForm, Filters
from newsdesk.review.queue import Queue
from newsdesk.review.sheet import sheet_for, stamp_of
from newsdesk.review.views.addresses import address
from newsdesk.suggesting.shown import ShownSuggestion
from newsdesk.taxonomy.tree import Tree, tree_of


class Screen:
    def __init__(self, request: DeskRequest) -> None:
        self.request, self.desk, self.editor = request, request.desk, request.user
        self.filters = Filters.from_query(request.GET)
        self.queue = Queue(self.desk, self.editor, self.filters)

    @cached_property
    def tree(self) -> Tree:
        return tree_of(self.desk)

    def article(self, article_id: int) -> Article:
        return get_object_or_404(self.desk.articles.select_related("source", "claimed_by"), pk=article_id)

    def sheet(
        self, article: Article, choices: Choices | None = None, asked_about: ShownSuggestion | None = None, **more: Any
    ) -> str:
        context = {
            # Taken first: if the article changes in between, the page only asks once more.
            "stamp": stamp_of(article, self.desk),
            "sheet": sheet_for(article, self.desk, self.editor, self.tree, choices, asked_about),
            "article": article,
            "url": address("article", self.filters, article.pk),
            "queue_url": address("review", replace(self.filters, status="")),
            "has_categories": bool(self.tree.active),
        }
        return self._render("review/sheet.html", context | more)

    def empty_sheet(self) -> str:
        context = {
            "leftovers": self.queue.leftovers(),
            "has_articles": self.desk.articles.exists(),
            "url": address("review", self.filters),
        }
        return self._render("review/empty.html", context)

    def bar(self, article: Article | None, *, changed: bool = False) -> str:
        context = {
            "waiting": self.queue.waiting.count(),
            "step": steps.last_step(self.desk, self.editor, self.tree),
            "holder": article and claims.holder(article, self.editor),
            "changed": changed,
            "list_url": address("articles", self.queue.waiting_filters),
        }
        return self._render("review/bar.html", context)

    def page(self, sheet: str, article: Article | None, status: int = 200) -> HttpResponse:
        """The script asks for the sheet alone."""
        if self.request.htmx:
            response = HttpResponse(sheet, status=status)
        else:
            context = {
                "sheet": sheet,
                "bar": self.bar(article),
                "heading": article or "Review",
                "filters": self.filters,
                "filter_form": FilterForm.showing(self.filters, self.desk),
            }
            response = render(self.request, "review/review.html", context, status=status)
        patch_vary_headers(response, ["HX-Request"])
        return response

    def _render(self, template: str, context: dict[str, Any]) -> str:
        return render_to_string(template, {"filters": self.filters} | context, self.request)
