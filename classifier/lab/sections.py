"""The parts of a report that every comparison of settings has."""

from collections.abc import Mapping
from statistics import median

from classifier.dataset import Dataset
from classifier.evaluation.measures import MEASURES, describe_table
from classifier.evaluation.significance import Difference, difference
from classifier.lab.bench import Bench
from classifier.lab.findings import Chart, Section, Table, figure, listed, points, probability
from classifier.lab.trials import Result

MOST_BARS = 12
THESIS_STAND_INS = (
    "The study follows van Meeuwen’s thesis on classifying news (2013). CART with at most 128 leaves stands in for "
    "its pruned C4.5 trees, and Snowball for its WordNet stemming. A leaf says yes when most of its articles have the "
    "category."
)


def ranking(results: Mapping[str, Result], baseline: str) -> Section:
    """Every setting against the baseline. Only a difference that passes the test is called one."""
    scores = {name: result.scores() for name, result in results.items()}
    overlap, others = results[baseline].splitting.overlap, max(1, len(results) - 1)
    gains = {name: difference(scores[name] - scores[baseline], overlap, others) for name in results}
    ranked = sorted(results, key=lambda name: (-results[name].measures["micro_f1"], name != baseline))
    f1 = {name: figure(results[name].measures["micro_f1"]) for name in ranked}

    if winners := [name for name in ranked if gains[name].is_win]:
        best = winners[0]
        said = [
            f"“{best}” clearly beats the baseline, “{baseline}”: its micro F1 is {f1[best]} against {f1[baseline]}, "
            f"a gain of {amount(gains[best])}."
        ]
        rivals = [name for name in ranked if name not in (best, baseline)]
        if level := [n for n in rivals if not difference(scores[best] - scores[n], overlap, others).is_win]:
            said.append(f"It is not clearly ahead of {_quoted(level)}.")
    else:
        said = [f"No setting is clearly better than the baseline, “{baseline}”, whose micro F1 is {f1[baseline]}."]
        if ranked[0] != baseline:
            said.append(f"“{ranked[0]}” scored highest, at {f1[ranked[0]]}, but a gap of that size could be noise.")
    if losers := [name for name in reversed(ranked) if gains[name].is_loss]:
        said.append(f"Clearly worse than the baseline: {_quoted(losers)}.")

    shown = ("micro_f1", "micro_precision", "micro_recall", "macro_f1")
    rows = [
        [name, *(figure(results[name].measures[measure]) for measure in shown)]
        + (["", "", "baseline"] if name == baseline else judgement(gains[name]))
        for name in ranked
    ]
    columns = ["Setting", *(MEASURES[measure] for measure in shown), "Gain in points", "p", "Verdict"]
    charted = ranked[:MOST_BARS]
    noise = 100 * median(gains[name].margin for name in charted if name != baseline)
    chart = Chart(
        "Gain in micro F1 over the baseline, in points" + (f": the best {MOST_BARS}" if ranked[MOST_BARS:] else ""),
        [f"{name} (baseline)" if name == baseline else name for name in charted],
        {
            label: [100 * gains[name].gain * (gains[name].is_clear == clear) for name in charted]
            for label, clear in (("A clear difference", True), ("Within noise", False))
        },
        "verdicts",
        # On a scale that spans the noise, a gain within it looks as small as it is.
        reaches=(-noise, noise),
    )
    text = (
        "A point is 0.01 of F1. Each gain is a mean over the same parts of the archive, with its 95% interval, and is "
        f"judged by the {'corrected resampled' if overlap else 'paired'} t-test. Intervals and p allow for the number "
        "of settings."
    )
    table = Table("Every setting, best first", columns, rows, folded=len(rows) > MOST_BARS)
    return Section("The settings", text, [chart], [table], said)


def details(bench: Bench, results: Mapping[str, Result]) -> Section:
    """Every measure for every setting, and each category under the best one."""
    rows = [
        [
            name,
            *(f"{result.measures[measure]:.{5 if measure == 'hamming_loss' else 3}f}" for measure in MEASURES),
            *(f"{n:.1f}" for n in (result.sizes.nodes_per_tree, result.sizes.inputs_per_tree, result.cpu_seconds)),
        ]
        for name, result in results.items()
    ]
    columns = ["Setting", *MEASURES.values(), "Nodes in a tree", "Inputs in a tree", "CPU seconds"]
    best = max(results, key=lambda name: results[name].measures["micro_f1"])
    tallies = sorted(results[best].evaluation.categories.items(), key=lambda entry: -entry[1].examples)
    categories = [
        [bench.names[key], f"{tally.examples:,}", *map(figure, (tally.precision, tally.recall, tally.f1))]
        for key, tally in tallies
    ]
    tables = [
        Table("Every measure, and the size of the trees", columns, rows, folded=True),
        Table(f"By category, for “{best}”", ["Category", "Articles", "Precision", "Recall", "F1"], categories, True),
    ]
    return Section("In detail", tables=tables)


def method(dataset: Dataset, tested_by: str, notes: str) -> Section:
    archive = describe_table(dataset.labels)
    columns = ["Articles", "Categories in use", "Label cardinality", "Label density", "Distinct label sets"]
    row = [
        f"{archive.articles:,}",
        f"{archive.categories:,}",
        f"{archive.cardinality:.2f}",
        f"{archive.density:.4f}",
        f"{archive.distinct_sets:,}",
    ]
    text = f"Measured by {tested_by}. Nothing is learned from an article that is being tested. {notes}"
    return Section("Method", text, tables=[Table("The archive", columns, [row])])


def judgement(gain: Difference) -> list[str]:
    verdict = "better" if gain.is_win else "worse" if gain.is_loss else "within noise"
    return [f"{points(gain.gain)} ± {100 * gain.margin:.1f}", probability(gain.p), verdict]


def amount(gain: Difference) -> str:
    return f"{100 * abs(gain.gain):.1f} points, give or take {100 * gain.margin:.1f}"


def _quoted(names: list[str]) -> str:
    return listed([f"“{name}”" for name in names])
