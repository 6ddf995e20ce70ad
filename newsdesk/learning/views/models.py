from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.models import Desk
from newsdesk.learning import promotion, schedule
from newsdesk.learning.alerts import alerts_for
from newsdesk.learning.changes import count_new_decisions, has_examples
from newsdesk.learning.forms import ScheduleForm
from newsdesk.learning.plans import plan_of
from newsdesk.learning.setting_changes import changed_settings
from newsdesk.learning.training import queue_training
from newsdesk.suggesting.models import ModelFile, ModelVersion

COUNTED_AT_MOST = 10_000


@Access.ADMINS
@require_http_methods(["GET", "POST"])
def models(request: DeskRequest) -> HttpResponse:
    desk, plan = request.desk, plan_of(request.desk)
    form = ScheduleForm(request.POST if request.method == "POST" else None, instance=plan_of(desk), label_suffix="")
    if form.is_valid():
        form.store()
        messages.success(request, "The schedule is saved.")
        return redirect("models")
    versions = _versions(desk)
    context = {
        "alerts": alerts_for(desk),
        "form": form,
        "plan": plan,
        "next_time": schedule.next_time(plan, desk.zone),
        "run": schedule.standing_of(desk).last_run,
        "new_decisions": count_new_decisions(desk, COUNTED_AT_MOST),
        "has_examples": has_examples(desk),
        "counted_at_most": COUNTED_AT_MOST,
        "live": versions.filter(is_live=True).first(),
        "newest": versions.first(),
        "page": Paginator(versions, 15).get_page(request.GET.get("page")),
    }
    return render(request, "learning/models.html", context)


@Access.ADMINS
@require_GET
def model_version(request: DeskRequest, version_id: int) -> HttpResponse:
    versions = _versions(request.desk)
    version = get_object_or_404(versions, pk=version_id)
    earlier = versions.filter(number__lt=version.number).first()
    context = {
        "version": version,
        "live": versions.filter(is_live=True).first(),
        "earlier": earlier,
        "changes": changed_settings(earlier.settings, version.settings) if earlier else [],
    }
    return render(request, "learning/version.html", context)


@Access.ADMINS
@require_POST
def train(request: DeskRequest) -> HttpResponse:
    queue_training(request.desk, by=request.user)
    return redirect("models")


@Access.ADMINS
@require_POST
def put_live(request: DeskRequest, version_id: int) -> HttpResponse:
    version = get_object_or_404(request.desk.model_versions, pk=version_id)
    promotion.put_live(version, request.user)
    messages.success(request, f"Version {version.number} is now live, and waiting articles are being suggested again.")
    return redirect("models")


@Access.ADMINS
@require_POST
def resume_promotion(request: DeskRequest) -> HttpResponse:
    promotion.set_paused(request.desk, False)
    messages.success(request, "The next version goes live by itself, unless it is clearly worse.")
    return redirect("models")


def _versions(desk: Desk) -> QuerySet[ModelVersion]:
    kept = Exists(ModelFile.objects.filter(pk=OuterRef("pk")))
    return desk.model_versions.select_related("report").annotate(is_kept=kept)
