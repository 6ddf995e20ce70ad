from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from newsdesk.articles.models import Status
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.review import auto_filing
from newsdesk.review.auto_filing_evidence import LEVELS, evidence_of, fewest_decisions_for
from newsdesk.review.models import AutoFiling


class LevelForm(forms.Form):
    level = forms.TypedChoiceField(choices=[(level, level) for level in LEVELS], coerce=float)


@Access.ADMINS
@require_GET
def overview(request: DeskRequest) -> HttpResponse:
    evidence = evidence_of(request.desk)
    policy = AutoFiling.objects.filter(desk=request.desk).first()
    context = {
        "policy": policy,
        "sample": policy and auto_filing.sample_of(policy),
        "sample_share": auto_filing.SAMPLE_SHARE,
        "checks_waiting": request.desk.spot_checks.filter(article__status=Status.WAITING).count(),
        "filed": request.desk.articles.filter(status=Status.AUTO_FILED).count(),
        "judged": len(evidence.outcomes),
        "levels": [(level, evidence.offer(level), fewest_decisions_for(level)) for level in LEVELS],
    }
    return render(request, "review/auto_filing.html", context)


@Access.ADMINS
@require_POST
def turn_on(request: DeskRequest) -> HttpResponse:
    form = LevelForm(request.POST)
    if not form.is_valid():
        raise Refusal("Choose one of the levels on the auto-filing page.")
    auto_filing.turn_on(request.desk, form.cleaned_data["level"], request.user)
    messages.success(request, "Auto-filing is on, for new articles and for those that are waiting.")
    return redirect("auto-filing")


@Access.ADMINS
@require_POST
def turn_off(request: DeskRequest) -> HttpResponse:
    auto_filing.turn_off(request.desk, request.user)
    messages.success(request, "Auto-filing is off. What it has filed stays filed.")
    return redirect("auto-filing")
