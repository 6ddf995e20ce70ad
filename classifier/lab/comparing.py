"""Runs a study that sets some settings against a baseline, on the same splits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from classifier.evaluation import splits
from classifier.lab import sections, structures
from classifier.lab.bench import Bench
from classifier.lab.findings import Findings, Row, Section
from classifier.lab.recipes import Recipe
from classifier.lab.texts import Texts
from classifier.lab.trials import Result, try_settings


@dataclass(frozen=True)
class Trial:
    name: str
    recipe: Recipe
    levels: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Compared:
    """A finished comparison, for a study's own sections to read."""

    bench: Bench
    texts: Texts
    trials: Sequence[Trial]
    results: Mapping[str, Result]


@dataclass(frozen=True)
class Comparison:
    title: str
    question: str
    trials: Callable[[Texts], Sequence[Trial]]
    baseline: str
    analyses: Sequence[Callable[[Compared], Section]] = ()

    def __call__(self, bench: Bench) -> Findings:
        bench.progress(0, "Reading the articles")
        texts, options = Texts(bench), bench.options
        trials = self.trials(texts)
        splitting = splits.split(texts.dataset, options.folds, options.by_date, options.seed)
        attempts = {trial.name: (trial.recipe, partial(structures.attempt, texts, trial.recipe)) for trial in trials}
        results = try_settings(bench, texts.dataset, splitting, attempts)
        compared = Compared(bench, texts, trials, results)
        return Findings(
            self.title,
            self.question,
            [
                sections.ranking(results, self.baseline),
                *(analyse(compared) for analyse in self.analyses),
                sections.details(bench, results),
                sections.method(texts.dataset, splitting.description, sections.THESIS_STAND_INS),
            ],
            [Row(trial.name, results[trial.name].measures, trial.levels) for trial in trials],
        )
