from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from newsdesk.articles.models import Article
from newsdesk.core import desks
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.core.names import tidy
from newsdesk.suggesting import languages, versions


class DeskForm(forms.ModelForm):
    language = forms.ChoiceField(
        help_text="The language that the articles are written in. A change takes effect with the next training."
    )
    time_zone = forms.ChoiceField(
        help_text="For the times on screen, the training schedule, and imported dates that name no zone."
    )

    class Meta:
        model = Desk
        fields = ["name", "language", "time_zone"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""
        self.fields["language"].choices = _language_choices(self.instance.language)  # type: ignore[attr-defined]
        zones = sorted({*_zones(), self.instance.time_zone})
        self.fields["time_zone"].choices = [(zone, zone.replace("_", " ")) for zone in zones]  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        if Desk.objects.filter(name__iexact=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Another desk has that name.")
        return name


@Access.ADMINS
def desk_settings(request: DeskRequest) -> HttpResponse:
    form = DeskForm(request.POST or None, instance=Desk.objects.get(pk=request.desk.pk))
    if form.is_valid():
        # Not every field: the tree's stamp may have changed meanwhile.
        form.instance.save(update_fields=form.fields)
        if "language" in form.changed_data:
            versions.suggest_again(form.instance)
        messages.success(request, "Saved.")
        return redirect("desk-settings")
    return render(request, "core/desk_settings.html", {"form": form})


@Access.SUPERUSERS
def desk_list(request: DeskRequest) -> HttpResponse:
    like_this_one = Desk(language=request.desk.language, time_zone=request.desk.time_zone)
    form = DeskForm(request.POST or None, instance=like_this_one)
    if form.is_valid():
        desk = desks.add(form.instance)
        messages.success(request, f"Added {desk}. Now add the people who work on it.")
        return redirect(f"{desk.prefix}/manage/people/")
    listed = Desk.objects.annotate(
        members=Count("memberships"), has_articles=Exists(Article.objects.filter(desk=OuterRef("pk")))
    )
    return render(request, "core/desks.html", {"form": form, "desks": listed.order_by("pk")})


@Access.SUPERUSERS
@require_POST
def delete_desk(request: DeskRequest, desk_id: int) -> HttpResponse:
    desk = get_object_or_404(Desk, pk=desk_id)
    if not desk.prefix or desk.articles.exists() or desk.memberships.exists():
        raise Refusal("Only an added desk with no articles and no people can be deleted.")
    desk.delete()
    messages.success(request, f"Deleted {desk}.")
    return redirect("/manage/desks/")


def _language_choices(current: str) -> dict[str, list[tuple[str, str]]]:
    unlisted = {} if current in languages.STEMMED else {current: current}
    groups = {
        "A word's forms count as one": languages.STEMMED,
        "Each form counts by itself": unlisted | languages.UNSTEMMED,
    }
    return {heading: sorted(names.items(), key=lambda pair: pair[1]) for heading, names in groups.items()}


@cache
def _zones() -> list[str]:
    return ["UTC", *(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))]
