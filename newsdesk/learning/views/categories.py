from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.learning import charts, plans, results, tallying
from newsdesk.learning.category_results import CategoryResults, results_of, set_threshold
from newsdesk.learning.charts import Series
from newsdesk.learning.forms import ThresholdForm
from newsdesk.learning.rulebooks import Word, rulebook_of
from newsdesk.taxonomy.tree import Node, Tree, tree_of

RECENT_DAYS = 90
CHARTED_PERCENTS = range(10, 91, 5)


@Access.ADMINS
@require_GET
def category_report(request: DeskRequest, category_key: str) -> HttpResponse:
    desk, (tree, category) = request.desk, _category(request, category_key)
    if category.key != category_key:
        return redirect("category-report", category.key)
    tallying.catch_up(desk)
    period = results.Period.up_to_today(desk, RECENT_DAYS)
    found = results_of(desk, tree, category)
    context = {
        "category": category,
        "children": [child for child in tree.children(category.key) if not child.retired],
        "results": found,
        "recent": results.by_category(desk, period, tree, tree.own_keys(category.key)).get(category.key),
        "recent_days": RECENT_DAYS,
        "live": desk.model_versions.filter(is_live=True).first(),
    }
    if found:
        context |= _preview(category, found, None) | {"chart": _trade_off(found)}
    return render(request, "learning/category.html", context)


@Access.ADMINS
@require_GET
def category_rules(request: DeskRequest, category_key: str) -> HttpResponse:
    """The part of the report that needs the model itself, which may first have to be loaded."""
    _, category = _category(request, category_key)
    context = {"category": category, "rulebook": rulebook_of(request.desk, category)}
    return render(request, "learning/rules.html" if request.htmx else "learning/rules_page.html", context)


@Access.ADMINS
@require_http_methods(["GET", "POST"])
def threshold(request: DeskRequest, category_key: str) -> HttpResponse:
    tree, category = _category(request, category_key)
    form = ThresholdForm(request.POST or request.GET)
    percent = form.cleaned_data["percent"] if form.is_valid() else None
    if request.method == "GET":
        if request.htmx and (found := results_of(request.desk, tree, category)):
            return render(request, "learning/threshold_preview.html", _preview(category, found, percent))
    elif "reset" in request.POST:
        set_threshold(request.desk, category.key, None)
        messages.success(request, f"{category.path} follows the model’s own threshold again.")
    elif percent:
        set_threshold(request.desk, category.key, percent / 100)
        messages.success(request, f"{category.path} is now suggested from {percent}% confidence.")
    else:
        raise Refusal("A threshold is a whole percentage from 1 to 99.")
    return redirect("category-report", category.key)


@Access.ADMINS
@require_POST
def block_word(request: DeskRequest) -> HttpResponse:
    blocked = "unblock" not in request.POST
    word = request.POST.get("block" if blocked else "unblock", "")
    plans.set_blocked(request.desk, word, blocked)
    if request.htmx:
        return render(request, "learning/word.html", {"word": Word(word, blocked), "focus": True})
    return redirect("classifier-settings")


def _category(request: DeskRequest, key: str) -> tuple[Tree, Node]:
    tree = tree_of(request.desk)
    if category := tree.resolve(key):
        return tree, category
    raise Http404


def _preview(category: Node, found: CategoryResults, percent: int | None) -> dict[str, Any]:
    in_force = min(99, max(1, round(100 * (category.threshold or found.model_threshold))))
    percent = percent or in_force
    return {"in_force": in_force, "now": found.at(in_force), "percent": percent, "then": found.at(percent)}


def _trade_off(found: CategoryResults) -> str:
    tallies = [found.at(percent) for percent in CHARTED_PERCENTS]
    return charts.share_chart(
        [f"{percent}%" for percent in CHARTED_PERCENTS],
        Series("of suggestions right", [each.precision if each.right + each.wrong else None for each in tallies]),
        Series("of its articles found", [each.recall for each in tallies]),
    )
