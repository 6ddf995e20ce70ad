"""Storing model versions, choosing the live one, and loading it."""

import logging
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

import classifier
from newsdesk.core import jobs
from newsdesk.core.errors import Refusal
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk
from newsdesk.suggesting.models import ModelFile, ModelVersion

log = logging.getLogger(__name__)

OFF_TOPIC = "off-topic"
"""The one category of a relevance model."""


class UnusableVersion(Refusal):
    pass


@dataclass(frozen=True, slots=True)
class LoadedVersion:
    version_id: int
    number: int
    model: "classifier.Model"
    relevance: "classifier.Model | None"


def store_version(
    desk: Desk, model: "classifier.Model", *, example_count: int, relevance: "classifier.Model | None" = None
) -> ModelVersion:
    packed, packed_relevance = model.to_bytes(), relevance.to_bytes() if relevance else None
    with transaction.atomic():
        lock(desk.pk, "versions")
        number = desk.model_versions.aggregate(last=Max("number", default=0))["last"] + 1
        version = desk.model_versions.create(
            number=number, settings=model.settings.to_dict(), example_count=example_count
        )
        ModelFile.objects.create(version=version, categories=packed, relevance=packed_relevance)
    return version


@transaction.atomic
def go_live(version: ModelVersion) -> None:
    """Every worker switches at its next batch, and waiting articles are suggested again."""
    lock(version.desk_id, "versions")
    ModelVersion.objects.filter(desk_id=version.desk_id, is_live=True).update(is_live=False)
    version.is_live, version.promoted = True, timezone.now()
    version.save(update_fields=["is_live", "promoted"])
    suggest_again(version.desk)


def suggest_again(desk: Desk) -> None:
    """Have the waiting articles suggested afresh, after a change to the model or the tree."""
    if desk.articles.waiting().exists():
        jobs.queue_once(desk, "refresh suggestions")


def live_version(desk: Desk) -> LoadedVersion | None:
    """The version that serves. If its file is damaged, the last good one goes live in its place."""
    while version := desk.model_versions.filter(is_live=True).defer("settings").first():
        try:
            return load(version)
        except UnusableVersion:
            _replace(version)
    return None


def load(version: ModelVersion) -> LoadedVersion:
    """Raises `UnusableVersion` if the file was pruned or is damaged. Damage is recorded, for admins to see."""
    try:
        return _load(version.pk, version.number, version.created)
    except ModelFile.DoesNotExist:
        raise UnusableVersion(f"Version {version.number} is no longer kept.") from None
    except classifier.DamagedModel as damage:
        log.error("Model version %s of desk %s is damaged: %s", version.number, version.desk_id, damage)
        ModelVersion.objects.filter(pk=version.pk).update(damage=str(damage))
        raise UnusableVersion(f"Version {version.number} cannot be used. {damage}") from damage


@lru_cache(maxsize=8)
def _load(version_id: int, number: int, created: datetime) -> LoadedVersion:
    # `created` is in the cache's key because a restored database can use an id again.
    file = ModelFile.objects.get(pk=version_id)
    relevance = classifier.Model.from_bytes(bytes(file.relevance)) if file.relevance else None
    return LoadedVersion(version_id, number, classifier.Model.from_bytes(bytes(file.categories)), relevance)


@transaction.atomic
def _replace(unusable: ModelVersion) -> None:
    lock(unusable.desk_id, "versions")
    if ModelVersion.objects.filter(pk=unusable.pk, is_live=True).update(is_live=False):
        served_before = ModelVersion.objects.filter(
            desk_id=unusable.desk_id, promoted__isnull=False, damage="", file__isnull=False
        )
        if successor := served_before.order_by("-promoted").first():
            go_live(successor)
