"""Which version serves: by the check after training, or by an admin's choice."""

from django.db import transaction

from newsdesk.core import events
from newsdesk.core.errors import Refusal
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk, User
from newsdesk.learning.comparison import Comparison
from newsdesk.learning.models import CategoryReport, Plan
from newsdesk.learning.plans import plan_of
from newsdesk.suggesting import versions
from newsdesk.suggesting.models import ModelFile, ModelVersion

NEWEST_KEPT = 5
# However many candidates fail the check, versions that have served remain to roll back to.
SERVED_KEPT = 3


@transaction.atomic
def consider(version: ModelVersion, comparison: Comparison | None) -> str:
    """Put a new version live unless something speaks against it. Returns what happened, and why."""
    lock(version.desk_id, "versions")
    live = version.desk.model_versions.filter(is_live=True).first()
    name, evidence = f"Version {version.number}", f" {comparison.sentence}" if comparison else ""
    if live is None:
        versions.go_live(version)
        return f"{name} is now live."
    if plan_of(version.desk).promotion_paused:
        return f"{name} did not go live, because a rollback has paused automatic promotion.{evidence}"
    if comparison is None or comparison.live_number != live.number:
        return f"{name} did not go live, because {live} took over while it was being trained."
    # Rules-only mode is a requirement, and is chosen in spite of its cost.
    if version.settings["rules_only"] and not live.settings["rules_only"]:
        versions.go_live(version)
        return f"{name} is now live, and decides by its rules alone.{evidence}"
    if comparison.clearly_worse:
        return f"{name} did not go live, because it is clearly worse than {live}, which stays.{evidence}"
    versions.go_live(version)
    return f"{name} is now live.{evidence}"


def put_live(version: ModelVersion, admin: User) -> None:
    """An admin's promotion or rollback. A file that was pruned or is damaged is refused."""
    versions.load(version)
    desk = version.desk
    with transaction.atomic():
        lock(desk.pk, "versions")
        live = desk.model_versions.filter(is_live=True).first()
        if live == version:
            return
        # This process may still hold in memory a version whose file has been pruned.
        if not ModelFile.objects.filter(version=version).exists():
            raise Refusal(f"Version {version.number} is no longer kept.")
        rolled_back = live is not None and version.number < live.number
        versions.go_live(version)
        # Choosing the newest version ends a pause; a step forward to some older one does not.
        if rolled_back or not desk.model_versions.filter(number__gt=version.number).exists():
            set_paused(desk, rolled_back)
        events.append([events.event(desk.pk, "model.chosen", actor=admin, version=version.number)])


def set_paused(desk: Desk, paused: bool) -> None:
    Plan.objects.update_or_create(desk=desk, defaults={"promotion_paused": paused})


@transaction.atomic
def prune(desk: Desk) -> None:
    """Delete old versions' files. Their rows stay, so past suggestions and decisions are untouched."""
    lock(desk.pk, "versions")
    usable = desk.model_versions.filter(file__isnull=False, damage="").values_list("pk", flat=True)
    kept = {
        *usable.order_by("-number")[:NEWEST_KEPT],
        *usable.filter(promoted__isnull=False).order_by("-promoted")[:SERVED_KEPT],
    }
    old = desk.model_versions.filter(is_live=False).exclude(pk__in=kept)
    ModelFile.objects.filter(version__in=old).delete()
    CategoryReport.objects.filter(version__in=old).delete()
