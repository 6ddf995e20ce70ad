"""When a desk trains by itself."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from django.utils import timezone

from newsdesk.core.models import Desk, Job
from newsdesk.learning.changes import count_new_decisions, has_changes
from newsdesk.learning.models import Frequency, Plan
from newsdesk.learning.plans import plan_of
from newsdesk.learning.training import JOB, queue_training

FIRST_RETRY = timedelta(minutes=15)
LONGEST_WAIT = timedelta(days=1)
# Otherwise a run that was due to a number of decisions would start again as soon as it was cancelled.
REST_AFTER_CANCELLING = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a desk's training stands."""

    last_run: Job | None
    # How many of the latest runs failed, one after another.
    failures: int

    @property
    def not_before(self) -> datetime | None:
        """Until when the schedule holds back."""
        if not (self.last_run and self.last_run.finished):
            return None
        if self.failures:
            return self.last_run.finished + min(FIRST_RETRY * 2 ** (self.failures - 1), LONGEST_WAIT)
        return self.last_run.finished + REST_AFTER_CANCELLING if self.last_run.state == Job.State.CANCELLED else None


def standing_of(desk: Desk) -> Standing:
    runs = list(desk.jobs.filter(name=JOB).order_by("-pk")[:10])
    return Standing(next(iter(runs), None), len(list(takewhile(lambda run: run.state == Job.State.FAILED, runs))))


def next_time(plan: Plan, zone: ZoneInfo) -> datetime | None:
    """The first scheduled time that has not been dealt with. It is in the past if the site was down then."""
    if plan.frequency not in (Frequency.NIGHTLY, Frequency.WEEKLY):
        return None
    first_day = plan.checked.astimezone(zone).date()
    times = (datetime.combine(first_day + timedelta(days), plan.time_of_day, zone) for days in range(8))
    return next(
        time
        for time in times
        if time > plan.checked and (plan.frequency == Frequency.NIGHTLY or time.weekday() == plan.weekday)
    )


def start_if_due(desk: Desk) -> Job | None:
    plan, standing, now = plan_of(desk), standing_of(desk), timezone.now()
    if (standing.last_run and standing.last_run.is_open) or (standing.not_before and standing.not_before > now):
        return None
    if not (plan.run_again or _is_due(desk, plan, standing)):
        return None
    job = queue_training(desk) if has_changes(desk) else None
    Plan.objects.filter(pk=plan.pk).update(checked=now, run_again=False)
    return job


def _is_due(desk: Desk, plan: Plan, standing: Standing) -> bool:
    if plan.frequency == Frequency.NEVER:
        return False
    if standing.failures and standing.not_before and standing.not_before > plan.checked:
        return True
    if scheduled := next_time(plan, desk.zone):
        return scheduled <= timezone.now()
    return count_new_decisions(desk, plan.decisions) >= plan.decisions
