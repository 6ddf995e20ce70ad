"""Looks for better settings within a time budget, then checks the best on articles that the search never saw."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from classifier.dataset import Dataset, prepare
from classifier.errors import ClassifierError, TooFewExamples
from classifier.evaluation.significance import difference
from classifier.evaluation.splits import Split, Splitting, newest_held_out, one_split, stratified_folds
from classifier.evaluation.validation import held_out
from classifier.inputs import Example
from classifier.lab import sections
from classifier.lab.bench import Bench
from classifier.lab.findings import Chart, Findings, Proposal, Row, Section, Table, figure, points
from classifier.lab.search import KNOBS, as_read, changes, climb, written
from classifier.lab.trials import Result, try_setting
from classifier.settings import Settings

FEWEST_ARTICLES = 100
SMALL_ARCHIVE = 4000
ARTICLES_A_MINUTE = 3000
SMALLEST_SAMPLE = 12_000
CURRENT = "current settings"
# The check trains two models, each on more articles than a trial's.
_CHECK_COST = 3


class OutOfTime(ClassifierError):
    pass


class _Search:
    """Scores settings on the same splits, while enough time is left to check the winner."""

    def __init__(self, bench: Bench, dataset: Dataset, splitting: Splitting) -> None:
        self._bench, self._dataset, self._splitting = bench, dataset, splitting
        self._budget = 60 * bench.options.minutes
        self.results: dict[Settings, Result] = {}
        self.best, self.finished = bench.settings, False

    def run(self) -> None:
        self.score(self.best)
        idle = {"source", "source_smoothing"} if len(set(self._dataset.sources)) < 2 else set()
        if not self._dataset.dated.any():
            idle.add("recency")
        try:
            for better in climb(self.best, self.score, frozenset(idle)):
                self.best = better
            self.finished = True
        except OutOfTime:
            pass

    def score(self, settings: Settings) -> float:
        if settings not in self.results:
            slowest = max((result.seconds for result in self.results.values()), default=0)
            deadline = self._budget - _CHECK_COST * slowest / len(self._splitting.splits)
            message = f"Trial {len(self.results) + 1}: {_name(self._bench.settings, settings)}"
            self.results[settings] = _try(self._bench, self._dataset, self._splitting, settings, message, deadline)
        return float(self.results[settings].scores(settings.beta).mean())


def tune(bench: Bench) -> Findings:
    current, examples = bench.settings, _sample(bench)
    reading = replace(current, text="text", phrases=True)
    dataset = prepare(examples, bench.categories, reading, lambda share: bench.progress(0, "Reading the articles"))
    if (stories := len(np.unique(dataset.groups))) < FEWEST_ARTICLES:
        raise TooFewExamples(f"Tuning needs {FEWEST_ARTICLES} different labelled articles, and there are {stories}.")
    by_date = dataset.dated.mean() >= 0.9 and len({example.document.published for example in examples}) >= 20
    searched, checked = _splittings(dataset, bool(by_date), bench.options.seed)
    search = _Search(bench, dataset, searched)
    search.run()

    notes, checks = [], {}
    if search.best != current:
        finalists = {f"{CURRENT}, checked": current, "tuned settings, checked": search.best}
        checks = {name: _try(bench, dataset, checked, each, "Checking the best") for name, each in finalists.items()}
        notes.append(f"The best was then checked on {checked.description}, which played no part in choosing it.")
    if len(examples) < len(bench.examples):
        notes.append(f"To leave time for trials, a random sample of the {len(bench.examples):,} articles was used.")
    verdict, proposal = _verdict(search, current, list(checks.values()))
    trials = {_name(current, each): result for each, result in search.results.items()}
    return Findings(
        "Tuning",
        "Would other settings make the classifier more accurate on this archive?",
        [
            verdict,
            _trials(search, current),
            sections.details(bench, checks or {CURRENT: trials[CURRENT]}),
            sections.method(dataset, searched.description, " ".join(notes)),
        ],
        [Row(name, result.measures) for name, result in (checks | trials).items()],
        proposal,
    )


def _sample(bench: Bench) -> Sequence[Example]:
    """No more articles than leave time for a useful number of trials."""
    room = max(SMALLEST_SAMPLE, int(ARTICLES_A_MINUTE * bench.options.minutes))
    rows = np.random.default_rng(bench.options.seed).permutation(len(bench.examples))[:room]
    return [bench.examples[row] for row in np.sort(rows)]


def _splittings(dataset: Dataset, by_date: bool, seed: int) -> tuple[Splitting, Splitting]:
    """For the search, and for the check. A small archive is searched on three splits, since one would be noisy."""
    count = 3 if len(dataset) < SMALL_ARCHIVE else 1
    check = (newest_held_out(dataset) if by_date else stratified_folds(dataset, 5, seed)).splits[0]
    splits, rows = [], check.train
    for number in range(count):
        part = dataset.take(rows)
        inner = newest_held_out(part).splits[0] if by_date else stratified_folds(part, 4, seed).splits[number]
        splits.append(Split(rows[inner.train], rows[inner.test]))
        rows = splits[-1].train if by_date else rows
    tests = [split.test for split in splits]
    tried = f"{sum(map(len, tests)):,} articles" + ", newer than those that it learned from" * by_date
    searched = Splitting(splits, tests, 0, f"testing each setting on {tried}")
    return searched, one_split(check, f"{'the newest' if by_date else 'another'} {len(check.test):,} articles")


def _try(
    bench: Bench, dataset: Dataset, splitting: Splitting, settings: Settings, message: str, deadline: float = np.inf
) -> Result:
    def report(share: float) -> None:
        bench.progress(min(0.99, bench.seconds / 60 / bench.options.minutes), message)
        if bench.seconds > deadline:
            raise OutOfTime("The time ran out before even the current settings were measured. Allow more minutes.")

    attempt = partial(held_out, as_read(dataset, settings), settings, report)
    return try_setting(bench, dataset, splitting, settings, attempt, lambda share: None)


def _verdict(search: _Search, current: Settings, checks: Sequence[Result]) -> tuple[Section, Proposal | None]:
    tried, measure = len(search.results) - 1, f"micro F{current.beta:g}"
    ending = "until no step helped" if search.finished else "until the time ran out"
    extent = f"The search tried {tried} other {'setting' if tried == 1 else 'settings'}, {ending}."
    if search.best == current:
        said = "None beat the current settings, so keep them." if tried else "Allow it more minutes."
        return Section("The result", conclusions=[extent, said]), None
    before, after = (result.scores(current.beta) for result in checks)
    gain = difference(after - before, 0)
    scores = (
        f"On articles that the search never saw, {measure} went from {figure(before.mean())} to {figure(after.mean())}"
    )
    if gain.is_win:
        said = f"The tuned settings are clearly better. {scores}: a gain of {sections.amount(gain)}."
    elif gain.gain > 0:
        said = f"There is no clear winner. {scores}: {sections.amount(gain)}, which could be noise."
    else:
        said = f"Keep the current settings: the search’s best did not hold up. {scores}."
    changed = changes(current, search.best)
    rows = [[KNOBS[name].label, written(getattr(current, name)), written(value)] for name, value in changed.items()]
    table = Table("What the search would change", ["Setting", "Before", "Tuned"], rows)
    proposal = Proposal(changed, gain.is_win) if gain.gain > 0 else None
    return Section("The result", tables=[table], conclusions=[said, extent]), proposal


def _trials(search: _Search, current: Settings) -> Section:
    measure, scores = f"Micro F{current.beta:g}", {each: search.score(each) for each in search.results}
    rows = [
        [_name(current, each), figure(scores[each]), points(scores[each] - scores[current])]
        for each in sorted(scores, key=lambda each: -scores[each])
    ]
    values = list(scores.values())
    series = {"Trial": values, "Best so far": np.maximum.accumulate(values).tolist()}
    numbers, start = [str(number + 1) for number in range(len(values))], scores[current]
    chart = Chart(f"{measure}, trial by trial", numbers, series, reaches=(start - 0.01, min(1, start + 0.01)))
    text = "The best of many trials is partly lucky, so these figures flatter it. Only the final check is fair."
    return Section("The search", text, [chart], [Table("Every trial", ["Changes", measure, "Points"], rows, True)])


def _name(current: Settings, settings: Settings) -> str:
    changed = changes(current, settings).items()
    return "; ".join(f"{KNOBS[name].label.lower()}: {written(value)}" for name, value in changed) or CURRENT
