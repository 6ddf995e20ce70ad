"""What a backup holds."""

import gzip
import json
import zlib
from collections import Counter
from typing import IO, Any

from django.apps import apps
from django.apps.registry import Apps
from django.db import connection, models
from django.db.migrations.recorder import MigrationRecorder

from newsdesk.core.errors import Refusal
from newsdesk.core.models import Attempts, Desk

FORMAT = "newsdesk-backup"
VERSION = 1
DAMAGE = (gzip.BadGzipFile, zlib.error, EOFError, json.JSONDecodeError, UnicodeDecodeError)


def tables(registry: Apps = apps) -> dict[str, type[models.Model]]:
    """Every model of Newsdesk's own apps, so that a new one is backed up without being listed."""
    return {
        model._meta.db_table: model
        for model in registry.get_models(include_auto_created=True)
        if model._meta.app_label in _own_apps() and model._meta.label != Attempts._meta.label
        if model._meta.managed and not model._meta.proxy
    }


def columns(model: type[models.Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if not field.generated]


def schema() -> list[str]:
    applied = MigrationRecorder(connection).applied_migrations()
    return sorted(f"{app}.{name}" for app, name in applied if app in _own_apps())


def holds_data() -> bool:
    # Any command makes the default desk.
    others = (model for model in tables().values() if model is not Desk)
    return Desk.objects.exclude(slug=Desk.DEFAULT_SLUG).exists() or any(m._base_manager.exists() for m in others)


def read_header(unpacked: IO[bytes] | gzip.GzipFile) -> dict[str, Any]:
    try:
        header = json.loads(unpacked.readline(100_000))
    except (*DAMAGE, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise Refusal("That file is not a Newsdesk backup.")
    return header


def summary(counts: Counter[str]) -> str:
    things = {
        "articles": "articles_article",
        "decisions": "review_decision",
        "model versions": "suggesting_modelversion",
        "people": "core_user",
    }
    return f"{counts.total():,} rows ({', '.join(f'{name}: {counts[table]:,}' for name, table in things.items())})"


def _own_apps() -> list[str]:
    return [app.label for app in apps.get_app_configs() if app.name.startswith("newsdesk.")]
