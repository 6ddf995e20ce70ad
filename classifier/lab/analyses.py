"""The sections that are particular to one of the thesis's studies."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classifier.evaluation.measures import MEASURES
from classifier.evaluation.significance import ALPHA, Effect, anova, difference
from classifier.lab.comparing import Compared, Trial
from classifier.lab.findings import Chart, Section, Table, figure, listed, on_one_scale, probability
from classifier.lab.sections import amount
from classifier.lab.structures import STEPS
from classifier.sources import SourceNumbers

AT_ONCE = "whole text at once"
_CURVES = ("micro_precision", "micro_recall", "micro_f1")


def factorial(compared: Compared) -> Section:
    """The trials must be a full factorial, in the order of `itertools.product`."""
    trials, results = compared.trials, list(compared.results.values())
    levels = {factor: list(dict.fromkeys(trial.levels[factor] for trial in trials)) for factor in trials[0].levels}
    factors, shape = list(levels), [len(names) for names in levels.values()]
    scores = np.reshape([result.scores() for result in results], (*shape, -1))
    effects = anova(scores, factors, results[0].splitting.overlap)

    def means(measure: str, *kept: str) -> NDArray:
        values = np.reshape([result.measures[measure] for result in results], shape)
        return values.mean(axis=tuple(axis for axis, factor in enumerate(factors) if factor not in kept))

    charts = on_one_scale(
        [
            Chart(f"By {factor}", names, {MEASURES[measure]: means(measure, factor).tolist() for measure in _CURVES})
            for factor, names in levels.items()
        ]
    )
    clear = [effect for effect in effects if effect.p < ALPHA]
    for first, second in (effect.factors for effect in clear if len(effect.factors) == 2):
        lines = dict(zip(levels[first], means("micro_f1", first, second).tolist(), strict=True))
        charts.append(Chart(f"Micro F1 by {second}, for each choice of {first}", levels[second], lines))

    said = []
    for factor in (effect.factors[0] for effect in clear if len(effect.factors) == 1):
        f1 = means("micro_f1", factor)
        said.append(
            f"The choice of {factor} matters: averaged over the other choices, micro F1 runs from {figure(f1.min())} "
            f"for “{levels[factor][f1.argmin()]}” to {figure(f1.max())} for “{levels[factor][f1.argmax()]}”."
        )
    if idle := [effect.factors[0] for effect in effects if len(effect.factors) == 1 and effect not in clear]:
        said.append(f"The choice of {listed(idle)} made no clear difference.")
    joint = [" × ".join(effect.factors) for effect in clear if len(effect.factors) > 1]
    said.append(f"These choices depend on each other: {listed(joint)}." if joint else "No choices clearly interact.")
    if not compared.texts.blocked_terms:
        said.append("No word of the blocklist occurs in this archive, so the blocklist could change nothing.")
    elif compared.bench.settings.language != "en" and not compared.bench.settings.blocklist:
        said.append("The built-in blocklist is English. To test one in this archive’s language, use --blocklist.")

    rows = [
        [f"{factor}: {name}", *(figure(means(measure, factor)[level]) for measure in _CURVES)]
        for factor, names in levels.items()
        for level, name in enumerate(names)
    ]
    averages = Table("Means for each choice", ["Choice", *(MEASURES[measure] for measure in _CURVES)], rows, True)
    text = (
        "An analysis of variance of micro F1, in which every setting is measured on the same parts of the archive. "
        f"Each p allows for any overlap of folds, for unequal variances, and for testing {len(effects)} effects."
    )
    return Section("What matters", text, charts, [_anova_table(effects), averages], said)


def curve(compared: Compared) -> Section:
    """Precision, recall and F1 along the trials that have a level of the study's one factor."""
    trials = [trial for trial in compared.trials if trial.levels]
    (factor,) = trials[0].levels
    series = {MEASURES[measure]: _values(compared, trials, measure) for measure in _CURVES}
    return Section("The trend", charts=[Chart(f"By {factor}", [trial.levels[factor] for trial in trials], series)])


def sources(compared: Compared) -> Section:
    names = compared.texts.dataset.sources.tolist()
    numbers = SourceNumbers.of_largest(names)(names)
    sizes = np.bincount(numbers[numbers >= 0])
    if len(np.unique(numbers)) < 2:
        return Section("The sources", conclusions=["These articles do not differ in source, so it could tell nothing."])
    text = (
        f"{len(sizes):,} sources were counted, of which {np.count_nonzero(sizes > 10):,} have over ten articles. The "
        f"largest has {sizes.max() / len(names):.0%} of the archive, and all together {np.mean(numbers >= 0):.0%}. "
        "Smoothing pulls a source’s rate of a category toward the usual rate, as if it had “a” more ordinary articles."
    )
    return Section("The sources", text)


def blocking(compared: Compared) -> Section:
    """What the parents keep from their children."""
    trials = [trial.name for trial in compared.trials if trial.recipe.structure == "top-down"]
    if not trials:
        return Section("Top-down", conclusions=["Top-down was left out, because no category here has a parent."])
    tables, said = [], []
    for name in trials:
        counted = compared.results[name].counted
        counts = {
            compared.bench.names[key]: np.array([counted[what, key] for what in ("children", "blocked", "lost")])
            for (kind, key), children in counted.most_common()
            if kind == "children" and children
        }
        children, blocked, lost = total = sum(counts.values(), np.zeros(3, int))
        rows = [
            [parent, f"{under:,}", f"{stopped:,}", f"{stopped / max(1, under):.1%}", f"{found:,}"]
            for parent, (under, stopped, found) in [*counts.items(), ("All parents", total)]
        ]
        columns = ["Parent", "True labels under it", "Blocked", "Share blocked", "Of those, the child said yes"]
        tables.append(Table(f"In “{name}”", columns, rows))
        said.append(
            f"In “{name}”, parents blocked {blocked / max(1, children):.1%} of their children’s true labels. "
            f"Of those {blocked:,}, the children would have found {lost:,}."
        )
    text = "A child is asked only when its parent says yes, so a parent’s miss is final."
    return Section("What the parents block", text, tables=tables, conclusions=said[:1])


def steps(compared: Compared) -> Section:
    name = next(trial.name for trial in compared.trials if trial.recipe.structure == "stepwise")
    settled = np.array([compared.results[name].counted["settled", step] for step in STEPS])
    title, lead, text = settled / settled.sum()
    stepwise, at_once = compared.results[name], compared.results[AT_ONCE]
    gain = difference(stepwise.scores() - at_once.scores(), stepwise.splitting.overlap, len(compared.trials) - 1)
    verdict = "clearly better" if gain.is_win else "clearly worse" if gain.is_loss else "not clearly different"
    return Section(
        "Reading step by step",
        "Reading stops at the first step at which some category is sure: nine in ten of its leaf’s articles have it. "
        f"The title settled {title:.0%} of the articles, the lead {lead:.0%}, and {text:.0%} were read to the end.",
        conclusions=[
            f"Stepwise reading sees more text than the baseline, so its fair rival is “{AT_ONCE}”. Against that it is "
            f"{verdict}: {'ahead' if gain.gain >= 0 else 'behind'} by {amount(gain)}."
        ],
    )


def _values(compared: Compared, trials: Sequence[Trial], measure: str) -> list[float]:
    return [compared.results[trial.name].measures[measure] for trial in trials]


def _anova_table(effects: Sequence[Effect]) -> Table:
    rows = [
        [
            " × ".join(effect.factors),
            f"{effect.share:.1%}",
            f"{effect.degrees}, {effect.error_degrees}",
            f"{effect.f:.2f}" if effect.f < 1e6 else "over a million",
            probability(effect.p),
            "clear" if effect.p < ALPHA else "within noise",
        ]
        for effect in effects
    ]
    columns = ["Effect", "Share of the variation", "Degrees of freedom", "F", "p", "Verdict"]
    return Table("ANOVA: main effects and interactions", columns, rows)
