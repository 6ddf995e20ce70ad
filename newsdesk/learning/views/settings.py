from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from classifier import Settings
from newsdesk.core.access import Access, DeskRequest
from newsdesk.learning import plans
from newsdesk.learning.changes import has_examples
from newsdesk.learning.forms import SettingsForm
from newsdesk.learning.languages import language_name
from newsdesk.learning.models import Report
from newsdesk.learning.setting_changes import changed_settings
from newsdesk.learning.training import queue_training


@Access.ADMINS
@require_http_methods(["GET", "POST"])
def classifier_settings(request: DeskRequest) -> HttpResponse:
    desk, current = request.desk, plans.settings_of(request.desk)
    form = SettingsForm(current, request.POST if request.method == "POST" else None)
    if form.is_valid():
        plans.save_settings(desk, form.settings)
        if "train" in request.POST and has_examples(desk):
            queue_training(desk, by=request.user)
            messages.success(request, "The settings are saved.")
            return redirect("models")
        messages.success(request, "The settings are saved, and apply from the next training run.")
        return redirect("classifier-settings")
    live = desk.model_versions.filter(is_live=True).first()
    with_wording = Report.objects.filter(version__desk=desk, version__settings__rules_only=False)
    context = {
        "form": form,
        "language": language_name(desk.language),
        "report": with_wording.select_related("version").order_by("-pk").first(),
        "pending": changed_settings(live.settings, current.to_dict()) if live else [],
        "tuned": changed_settings(_reset(current).to_dict(), current.to_dict()),
    }
    return render(request, "learning/settings.html", context)


@Access.ADMINS
@require_POST
def reset_settings(request: DeskRequest) -> HttpResponse:
    plans.save_settings(request.desk, _reset(plans.settings_of(request.desk)))
    messages.success(request, "The advanced settings are back at their defaults.")
    return redirect("classifier-settings")


def _reset(settings: Settings) -> Settings:
    return Settings(**{name: getattr(settings, name) for name in ("language", *SettingsForm.EVERYDAY)})
