from collections.abc import Iterable
from datetime import datetime

from django import template
from django.utils import timezone

from newsdesk.articles.models import Status

register = template.Library()

TONES: dict[str, str] = {Status.REVIEWED: "success", Status.AUTO_FILED: "info", Status.WITHDRAWN: "error"}


@register.filter
def chance(confidence: float) -> str:
    """Never 0% or 100%, since a model is never certain."""
    return f"{min(confidence, 0.99):.0%}" if confidence >= 0.01 else "<1%"


@register.filter(expects_localtime=True)
def moment(when: datetime) -> str:
    if when.date() == timezone.localdate():
        return f"today, {when:%H:%M}"
    return f"{when.day} {when:%b %Y, %H:%M}".removesuffix(", 00:00")


@register.filter
def status_tone(status: str) -> str:
    return TONES.get(status, "")


@register.filter
def quoted(words: Iterable[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)
