from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.learning import second_look
from newsdesk.taxonomy.tree import tree_of

_ID = forms.IntegerField(min_value=1, max_value=2**62)


@Access.ADMINS
@require_GET
def doubts(request: DeskRequest) -> HttpResponse:
    page = Paginator(second_look.doubted(request.desk, tree_of(request.desk)), 20).get_page(request.GET.get("page"))
    decisions = second_look.with_articles(doubt.decision_id for doubt in page)
    context = {
        "page": page,
        "rows": [(doubt, decisions[doubt.decision_id]) for doubt in page],
        "trained": request.desk.model_versions.exists(),
    }
    return render(request, "learning/doubts.html", context)


@Access.ADMINS
@require_GET
def duplicates(request: DeskRequest) -> HttpResponse:
    before = _id(request.GET["before"]) if "before" in request.GET else None
    found, older = second_look.disagreements(request.desk, tree_of(request.desk), before)
    decisions = second_look.with_articles(way.decision_ids[0] for group in found for way in group.ways)
    groups = [(group, [(way, decisions[way.decision_ids[0]]) for way in group.ways]) for group in found]
    return render(request, "learning/duplicates.html", {"groups": groups, "before": before, "older": older})


@Access.ADMINS
@require_POST
def settle(request: DeskRequest) -> HttpResponse:
    decision_ids = [_id(value) for value in request.POST.getlist("decision") or [""]]
    if "amend" in request.POST:
        second_look.refile(request.desk, decision_ids[0], request.POST.getlist("category"), request.user)
        done = "Refiled."
    elif "align" in request.POST:
        second_look.align(request.desk, decision_ids, _id(request.POST["align"]), request.user)
        done = "They are now filed alike."
    else:
        second_look.reaffirm(request.desk, decision_ids, request.user)
        done = "Kept, and not brought up again."
    if request.htmx:
        return render(request, "learning/settled.html", {"done": done})
    return redirect("second-look" if len(decision_ids) == 1 else "second-look-duplicates")


def _id(value: str) -> int:
    try:
        return _ID.clean(value)
    except forms.ValidationError:
        raise Refusal("That names no decision or article.") from None
