"""Tuning a desk's settings in the background, and applying the winner."""

from collections import UserDict
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from classifier import ClassifierError, Settings, lab
from newsdesk.core import jobs
from newsdesk.core.errors import Refusal
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk, Job, User
from newsdesk.core.running import Run
from newsdesk.learning import plans
from newsdesk.learning.examples import desk_examples, peoples_decisions
from newsdesk.learning.models import Tuning
from newsdesk.learning.study_reports import report_page
from newsdesk.learning.training import queue_training, train_now

JOB = "tune"
OUTDATED = "The classifier’s settings have changed since this search began. Start a new one."


class _Steps(UserDict[str, Any]):
    """A search's journal, in the database so that any worker can resume it."""

    def __init__(self, tuning: Tuning) -> None:
        self._steps, self.data = tuning.steps, dict(tuning.steps.values_list("key", "result"))

    def __setitem__(self, key: str, result: Any) -> None:
        self._steps.create(key=key, result=result)
        self.data[key] = result


def latest_tuning(desk: Desk) -> Tuning | None:
    return desk.tunings.select_related("job", "training").defer("report").order_by("-pk").first()


def is_outdated(tuning: Tuning) -> bool:
    """Blocking another word does not spoil a result; any other change of settings may."""
    return plans.settings_of(tuning.desk).to_dict() | {"blocklist": []} != tuning.settings | {"blocklist": []}


@transaction.atomic
def start(desk: Desk, minutes: float, by: User | None = None) -> Tuning:
    """Queue a search, or return the one that is under way."""
    lock(desk.pk, JOB)
    if open_tuning := desk.tunings.filter(job__isnull=False, job__finished=None).first():
        return open_tuning
    tuning = new_tuning(desk, minutes)
    tuning.job = jobs.queue(desk, JOB, lane=JOB, by=by, tuning_id=tuning.pk)
    tuning.save(update_fields=["job"])
    return tuning


def new_tuning(desk: Desk, minutes: float, settings: Settings | None = None) -> Tuning:
    """It takes the place of the earlier ones, unless they are still at work."""
    desk.tunings.exclude(job__state__in=[Job.State.QUEUED, Job.State.RUNNING]).delete()
    last_decision_id = peoples_decisions(desk).aggregate(last=Max("pk", default=0))["last"]
    start_from = (settings or plans.settings_of(desk)).to_dict()
    return desk.tunings.create(minutes=minutes, settings=start_from, last_decision_id=last_decision_id)


@transaction.atomic
def resume(tuning: Tuning, by: User | None = None) -> None:
    lock(tuning.desk_id, JOB)
    if tuning.finished:
        raise Refusal("This search has already finished.")
    if is_outdated(tuning):
        raise Refusal(OUTDATED)
    tuning.job = jobs.queue(tuning.desk, JOB, lane=JOB, by=by, tuning_id=tuning.pk)
    tuning.save(update_fields=["job"])


def tune_job(run: Run, tuning_id: int) -> str:
    run.report(0, "Reading the decisions")
    tuning, corpus = run.desk.tunings.get(pk=tuning_id), desk_examples(run.desk)
    examples = [
        example
        for example, origin in zip(corpus.examples, corpus.origins, strict=True)
        if origin.decision_id <= tuning.last_decision_id
    ]
    settings, options = Settings.from_dict(tuning.settings), lab.Options(minutes=tuning.minutes)
    bench = lab.Bench(examples, corpus.categories, settings, options, _Steps(tuning), run.report)
    try:
        findings = lab.study("tune")(bench)
    except ClassifierError as problem:
        raise Refusal(str(problem)) from problem
    finish(tuning, findings, report_page(findings, bench, run.desk.name))
    return findings.conclusions[0]


@transaction.atomic
def finish(tuning: Tuning, findings: lab.Findings, report: str) -> None:
    tuning.finished, tuning.report, tuning.conclusions = timezone.now(), report, findings.conclusions
    tuning.tables = [asdict(table) for table in findings.sections[0].tables]
    if findings.proposal:
        tuning.changes, tuning.is_clear = dict(findings.proposal.changes), findings.proposal.is_clear
    tuning.save(update_fields=["finished", "report", "conclusions", "tables", "changes", "is_clear"])
    tuning.steps.all().delete()


@transaction.atomic
def apply(tuning: Tuning, by: User | None = None) -> None:
    """Save the winner and train with it. The new version goes live only through the usual promotion check."""
    desk = tuning.desk
    lock(desk.pk, "classifier settings")
    if not tuning.changes:
        raise Refusal("This search found nothing better to apply.")
    if not desk.tunings.filter(pk=tuning.pk, applied=None).update(applied=timezone.now()):
        return
    if is_outdated(tuning):
        raise Refusal(OUTDATED)
    plans.save_settings(desk, replace(plans.settings_of(desk), **tuning.changes))
    tuning.training = queue_training(desk, by=by)
    if tuning.training.state == Job.State.RUNNING:
        # That run has already read the old settings.
        tuning.training = jobs.queue(desk, "train again", by=by, max_attempts=1)
    tuning.save(update_fields=["training"])


def train_again_job(run: Run) -> str:
    return train_now(run.desk, run.report).outcome
