from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from newsdesk.core.access import Access, DeskRequest
from newsdesk.learning import tuning


class BudgetForm(forms.Form):
    minutes = forms.IntegerField(
        label="Minutes to spend",
        help_text="The search stops sooner if nothing is left to try. Editors can keep working meanwhile.",
        min_value=1,
        max_value=240,
        initial=10,
    )


@Access.ADMINS
@require_http_methods(["GET", "POST"])
def tuning_page(request: DeskRequest) -> HttpResponse:
    form = BudgetForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        tuning.start(request.desk, form.cleaned_data["minutes"], by=request.user)
        return redirect("tuning")
    latest = tuning.latest_tuning(request.desk)
    context = {"form": form, "tuning": latest, "outdated": latest and tuning.is_outdated(latest)}
    return render(request, "learning/tuning.html", context)


@Access.ADMINS
@require_POST
def resume(request: DeskRequest, tuning_id: int) -> HttpResponse:
    tuning.resume(get_object_or_404(request.desk.tunings, pk=tuning_id), by=request.user)
    return redirect("tuning")


@Access.ADMINS
@require_POST
def apply(request: DeskRequest, tuning_id: int) -> HttpResponse:
    tuning.apply(get_object_or_404(request.desk.tunings, pk=tuning_id), by=request.user)
    return redirect("tuning")


@Access.ADMINS
@require_GET
def report(request: DeskRequest, tuning_id: int) -> HttpResponse:
    finished = get_object_or_404(request.desk.tunings, pk=tuning_id, finished__isnull=False)
    disposition = content_disposition_header(True, f"tuning-{finished.created:%Y-%m-%d}.html")
    return HttpResponse(finished.report, headers={"Content-Disposition": disposition})
