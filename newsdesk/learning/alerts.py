"""What a desk's admins must be told about its models."""

from dataclasses import dataclass

from django.db.models import Q
from django.template.defaultfilters import date
from django.utils import timezone

from newsdesk.core.models import Desk
from newsdesk.learning.models import Frequency, Report
from newsdesk.learning.plans import plan_of
from newsdesk.learning.schedule import standing_of


@dataclass(frozen=True, slots=True)
class Alert:
    # The class of its notice.
    tone: str
    text: str


def alerts_for(desk: Desk) -> list[Alert]:
    alerts, plan, standing = [], plan_of(desk), standing_of(desk)
    versions = desk.model_versions.defer("settings")
    live, newest = versions.filter(is_live=True).first(), versions.select_related("report").first()
    # Damage is news until a version that was trained since then serves.
    unmended = versions.filter(Q(number__gt=live.number) | Q(promoted__gt=live.created)) if live else versions
    if damaged := unmended.exclude(damage="").first():
        instead = f"{live} serves in its place" if live else "no earlier version can serve"
        alerts.append(Alert("error", f"Version {damaged.number} is damaged, and {instead}. Train a new one."))
    if standing.last_run and standing.not_before and standing.failures:
        what = "The last training run" if standing.failures == 1 else f"The last {standing.failures} training runs"
        retry = f" The next try is not before {date(timezone.localtime(standing.not_before), 'j M, H:i')}."
        reason = standing.last_run.message.rstrip(".")
        waits = plan.frequency != Frequency.NEVER and standing.not_before > timezone.now()
        alerts.append(Alert("error", f"{what} failed: {reason}.{retry if waits else ''}"))
    if plan.promotion_paused:
        alerts.append(Alert("warning", "A rollback has paused automatic promotion, so new versions wait for an admin."))
    elif newest and not newest.promoted and not newest.damage and hasattr(newest, "report"):
        alerts.append(Alert("warning", _why_held_back(newest.report)))
    return alerts


def _why_held_back(report: Report) -> str:
    """Not the run's own outcome, which may speak of a pause that has ended since."""
    name, compared = f"Version {report.version.number}", report.compared
    if compared and compared.clearly_worse:
        return f"{name} did not go live, because it is clearly worse. {compared.sentence}"
    return f"{name} is not live, and waits for an admin to promote it."
