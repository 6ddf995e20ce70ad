"""Taking things back."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.core.wording import counted
from newsdesk.review import decisions, deferring, steps
from newsdesk.review.filters import Filters
from newsdesk.review.models import Method
from newsdesk.review.views.addresses import address


class StepForm(forms.Form):
    decision = forms.IntegerField(required=False)
    deferral = forms.IntegerField(required=False)


@Access.EDITORS
@require_POST
def undo(request: DeskRequest) -> HttpResponse:
    filters, form = Filters.from_query(request.GET), StepForm(request.POST)
    if not form.is_valid() or not any(form.cleaned_data.values()):
        raise Refusal("There is nothing to undo.")
    if deferral_id := form.cleaned_data["deferral"]:
        article = steps.undo_deferral(request.desk, request.user, deferral_id)
        return redirect(address("article", filters, article.pk))
    voided = steps.undo_decision(request.desk, request.user, form.cleaned_data["decision"])
    if voided[0].batch:
        messages.info(request, f"Undone: {counted(len(voided), 'article')} went back to the queue.")
        return redirect(address("articles", filters))
    messages.info(request, "Your decision was undone.")
    return redirect(address("article", filters, voided[0].article_id))


@Access.EDITORS
@require_POST
def reopen(request: DeskRequest, article_id: int) -> HttpResponse:
    """Send an auto-filed article back to the queue."""
    article = get_object_or_404(request.desk.articles.only("pk", "desk"), pk=article_id)
    automatic = article.decisions.filter(method=Method.AUTOMATIC).values_list("pk", flat=True)
    decisions.undo(request.desk, list(automatic), request.user)
    return redirect(address("article", Filters.from_query(request.GET), article_id))


@Access.EDITORS
@require_POST
def bring_back_skipped(request: DeskRequest) -> HttpResponse:
    deferring.bring_back_skipped(request.desk, request.user)
    return redirect(address("review", Filters.from_query(request.GET)))
