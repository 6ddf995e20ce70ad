"""A training run: learn from every decision, compare with the live model, and promote or hold the new version."""

import time

from django.db import transaction

import classifier
from classifier.inputs import Progress
from newsdesk.core import jobs, running
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, Job, User
from newsdesk.core.running import Run
from newsdesk.learning import promotion, trials
from newsdesk.learning.changes import fingerprint
from newsdesk.learning.comparison import Comparison
from newsdesk.learning.examples import DeskCorpus, desk_examples, require_examples
from newsdesk.learning.findings import store_findings
from newsdesk.learning.models import Plan, Report
from newsdesk.learning.plans import settings_of
from newsdesk.learning.relevance import train_relevance
from newsdesk.suggesting import versions
from newsdesk.taxonomy.tree import tree_of

JOB = "train"


def queue_training(desk: Desk, by: User | None = None) -> Job:
    """Queue a run. If one has already started, that is returned, and another follows if anything has changed."""
    job = _queue(desk, by)
    if job.state == Job.State.RUNNING:
        Plan.objects.update_or_create(desk=desk, defaults={"run_again": True})
    return job


def train_now(desk: Desk, progress: Progress | None = None) -> Report:
    """Do a run in this process, as soon as the lane is free."""
    while not (run := _take_lane(desk)):
        if progress:
            progress(0, "Waiting for the run that is under way")
        time.sleep(0.5)
        jobs.sweep()
    run.watcher = progress
    run.perform()
    run.job.refresh_from_db()
    if run.job.state != Job.State.DONE:
        raise Refusal(run.job.message or "The run was cancelled.")
    return Report.objects.filter(version__desk=desk, version__created__lte=run.job.finished).latest("pk")


def train_job(run: Run) -> str:
    return train_version(run.desk, run.report).outcome


def train_version(desk: Desk, progress: Progress = lambda share, message: None) -> Report:
    """The work of a run. The caller holds the lane."""
    started = time.monotonic()
    progress(0, "Reading the decisions")
    # What a run left behind when it was killed while saving.
    desk.model_versions.filter(report=None, promoted=None).delete()
    stamp, settings, corpus = fingerprint(desk), settings_of(desk), desk_examples(desk)
    require_examples(corpus)
    live = versions.live_version(desk)
    live_report = Report.objects.filter(pk=live.version_id).first() if live else None
    unseen = trials.unseen_rows(desk, corpus, live_report.last_decision_id) if live_report else []

    comparison = None
    if live and unseen:
        testing = _stage(progress, 0.03, 0.45, "Trial run: ")
        try:
            comparison = trials.on_held_out(live, corpus, unseen, settings, tree_of(desk), testing)
        except classifier.TooFewExamples:
            unseen = []
    try:
        model = classifier.train(
            corpus.examples, corpus.categories, settings, _stage(progress, 0.45 if unseen else 0.03, 0.93)
        )
        relevance = train_relevance(desk, corpus, settings, _stage(progress, 0.93, 0.98, "Rejected articles: "))
    except classifier.ClassifierError as problem:
        raise Refusal(str(problem)) from problem
    if live and not comparison:
        comparison = trials.by_cross_validation(live, model, corpus)

    progress(0.98, "Saving the new version")
    version = versions.store_version(desk, model, example_count=len(corpus.examples), relevance=relevance)
    store_findings(version, model, corpus)
    report = _report_on(model, corpus, comparison)
    report.version, report.fingerprint, report.seconds = version, stamp, time.monotonic() - started
    # A report tells the schedule that the work is done, so it is never saved without its verdict.
    with transaction.atomic():
        report.outcome = promotion.consider(version, comparison)
        report.save()
    promotion.prune(desk)
    return report


def _report_on(model: "classifier.Model", corpus: DeskCorpus, comparison: Comparison | None) -> Report:
    tallies = model.estimate.categories.values()
    return Report(
        last_decision_id=corpus.last_decision_id,
        right=sum(tally.right for tally in tallies),
        wrong=sum(tally.wrong for tally in tallies),
        missed=sum(tally.missed for tally in tallies),
        exact=model.estimate.exact,
        rules_only_f1=model.estimate.rules_only_f1,
        threshold=model.threshold,
        comparison=comparison.to_dict() if comparison else None,
    )


@transaction.atomic
def _take_lane(desk: Desk) -> Run | None:
    return running.claim(_queue(desk, None).pk)


def _queue(desk: Desk, by: User | None) -> Job:
    # Every run takes this lane, so none overlap. It gets one attempt: what killed it would kill the next as well.
    return jobs.queue(desk, JOB, lane=JOB, by=by, max_attempts=1)


def _stage(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    return lambda share, message: progress(start + share * (end - start), label + message)
