from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.core.access import Access, DeskRequest
from newsdesk.learning.forms import TryItForm
from newsdesk.review.marking import marked
from newsdesk.suggesting import shown
from newsdesk.suggesting.advice import Adviser


@Access.EDITORS
@require_http_methods(["GET", "POST"])
def try_it(request: DeskRequest) -> HttpResponse:
    form = TryItForm(request.POST if request.method == "POST" else None, label_suffix="")
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        text, adviser = IncomingArticle(**form.cleaned_data), Adviser(request.desk)
        prediction, off_topic = adviser.advise([text])[0]
        suggestions = shown.show_all(prediction.suggestions, adviser.tree)
        words = {each.category.key: each.rule.words + each.words for each in suggestions}
        context |= {
            "text": marked(text, words, adviser.language),
            "version": adviser.version,
            "suggestions": suggestions,
            "alternatives": shown.show_all(prediction.alternatives, adviser.tree),
            "off_topic": shown.show_rule(off_topic.rule, adviser.tree) if off_topic else None,
        }
    return render(request, "learning/tried.html" if request.htmx else "learning/try_it.html", context)
