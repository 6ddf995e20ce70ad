"""Sets the thesis's best setting beside the settings in force."""

from dataclasses import replace
from functools import partial

from classifier.dataset import prepare
from classifier.evaluation import splits
from classifier.evaluation.validation import held_out
from classifier.lab import sections, structures
from classifier.lab.bench import Bench
from classifier.lab.findings import Findings, Row
from classifier.lab.recipes import THESIS_BEST
from classifier.lab.texts import Texts
from classifier.lab.trials import Attempt, try_settings

RULES_ONLY = "our rules alone"


def presets(bench: Bench) -> Findings:
    bench.progress(0, "Reading the articles")
    dataset, texts = prepare(bench.examples, bench.categories, bench.settings), Texts(bench)
    splitting = splits.split(dataset, bench.options.folds, bench.options.by_date, bench.options.seed)
    attempts: dict[str, tuple[object, Attempt]] = {
        "the thesis’s best": (THESIS_BEST, partial(structures.attempt, texts, THESIS_BEST))
    }
    for name, rules_only in ((RULES_ONLY, True), ("our rules and wording", False)):
        settings = replace(bench.settings, rules_only=rules_only)
        attempts[name] = settings, partial(held_out, dataset, settings, lambda share: None)
    results = try_settings(bench, dataset, splitting, attempts)
    return Findings(
        "Presets",
        "How does the thesis’s best setting compare with the classifier as it is set up here?",
        [
            sections.ranking(results, RULES_ONLY),
            sections.details(bench, results),
            sections.method(dataset, splitting.description, sections.THESIS_STAND_INS),
        ],
        [Row(name, result.measures) for name, result in results.items()],
    )
