"""A desk's classifier settings."""

from dataclasses import replace

from django.db import transaction

from classifier import Settings
from newsdesk.core.errors import Refusal
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk
from newsdesk.core.names import fold, tidy
from newsdesk.learning.models import Plan

MAX_BLOCKED_WORDS = 5000
MAX_WORD_LENGTH = 100


def plan_of(desk: Desk) -> Plan:
    return Plan.objects.get_or_create(desk=desk)[0]


def settings_of(desk: Desk, language: str = "") -> Settings:
    """What the desk's next version will be trained with, or would be in another language."""
    stored = plan_of(desk).settings | {"language": language or desk.language}
    if stored["language"] != "en" and stored.get("stemmer") == "porter":
        del stored["stemmer"]
    return Settings.from_dict(stored)


@transaction.atomic
def save_settings(desk: Desk, settings: Settings) -> None:
    if len(settings.blocklist) > MAX_BLOCKED_WORDS:
        raise Refusal(f"The blocklist holds at most {MAX_BLOCKED_WORDS:,} words.")
    if any(len(word) > MAX_WORD_LENGTH for word in settings.blocklist):
        raise Refusal(f"A blocked word has at most {MAX_WORD_LENGTH} characters.")
    defaults = Settings(language=settings.language).to_dict()
    changed = {name: value for name, value in settings.to_dict().items() if value != defaults[name]}
    Plan.objects.update_or_create(desk=desk, defaults={"settings": changed})
    desk.language = settings.language
    desk.save(update_fields=["language"])


@transaction.atomic
def set_blocked(desk: Desk, word: str, blocked: bool) -> None:
    """Put a word on the blocklist, or take it off."""
    if not fold(word):
        raise Refusal("No word was given.")
    lock(desk.pk, "classifier settings")
    settings = settings_of(desk)
    others = [listed for listed in settings.blocklist if fold(listed) != fold(word)]
    blocklist = sorted([*others, tidy(word)] if blocked else others)
    save_settings(desk, replace(settings, blocklist=tuple(blocklist)))
