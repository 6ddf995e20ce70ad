"""The studies of van Meeuwen's thesis (2013), chapters 4 and 5. Each varies the preset for its best setting."""

from dataclasses import replace
from itertools import product

from classifier.dataset import parent_columns
from classifier.lab import analyses
from classifier.lab.comparing import Comparison, Trial
from classifier.lab.recipes import THESIS_BEST, Reach
from classifier.lab.texts import Texts

# The thesis adds the chain last, and the source before that.
UNCHAINED = replace(THESIS_BEST, chain_inputs=0)
WORDS_ALONE = replace(UNCHAINED, source="none")
REACHES: dict[Reach, str] = {"title": "title", "500": "title + 500", "1000": "title + 1000", "all": "whole text"}


def _features(texts: Texts) -> list[Trial]:
    trials = []
    for features, phrases, blocklist, text in product((40, 80, 160), (False, True), (False, True), REACHES):
        levels = {
            "features": f"{features} features",
            "terms": "phrases" if phrases else "words",
            "blocklist": "blocklist" if blocklist else "no blocklist",
            "text": REACHES[text],
        }
        recipe = replace(
            WORDS_ALONE, features=features, phrases=phrases, blocklist=blocklist, text=text, title_weight=1
        )
        trials.append(Trial(", ".join(levels.values()), recipe, levels))
    return trials


def _title_weights(texts: Texts) -> list[Trial]:
    return [
        Trial(f"title weight {weight}", replace(WORDS_ALONE, title_weight=weight), {"title weight": str(weight)})
        for weight in (0.25, 0.5, 1, 2, 4, 8, 16)
    ]


def _sources(texts: Texts) -> list[Trial]:
    return [
        Trial("no source", WORDS_ALONE),
        Trial("source by name", replace(UNCHAINED, source="name")),
        *(
            Trial(f"smoothed, a = {a}", replace(UNCHAINED, smoothing=a), {"smoothing": str(a)})
            for a in (0, 2, 5, 10, 50)
        ),
    ]


def _structures(texts: Texts) -> list[Trial]:
    used = texts.dataset.labels.any(axis=0)
    trials = [Trial("independent links", UNCHAINED, {"chain inputs": "0%"})]
    for share in (10, 20, 40, 100):
        chained = replace(THESIS_BEST, chain_inputs=max(1, round(share / 100 * (int(used.sum()) - 1))))
        trials.append(Trial(f"chain, {share}% of inputs", chained, {"chain inputs": f"{share}%"}))
    trials.append(Trial("chain, 10 inputs (the thesis’s best)", THESIS_BEST))
    if (parent_columns(texts.dataset.categories)[used] >= 0).any():
        trials.append(Trial("top-down", replace(UNCHAINED, structure="top-down")))
        trials.append(Trial("top-down with chains", replace(THESIS_BEST, structure="top-down")))
    trials.append(Trial("stepwise", replace(UNCHAINED, structure="stepwise")))
    return [*trials, Trial(analyses.AT_ONCE, replace(UNCHAINED, text="all"))]


FEATURES = Comparison(
    "Features",
    "How many features, and how much text, should a rule tree see? Do phrases or a blocklist help?",
    _features,
    baseline="80 features, words, no blocklist, whole text",
    analyses=[analyses.factorial],
)
TITLE_WEIGHT = Comparison(
    "Title weight",
    "How much more should a word count in the title than in the first 500 characters?",
    _title_weights,
    baseline="title weight 1",
    analyses=[analyses.curve],
)
SOURCE = Comparison(
    "Source",
    "Does it help a rule tree to know who published an article?",
    _sources,
    baseline="no source",
    analyses=[analyses.curve, analyses.sources],
)
STRUCTURE = Comparison(
    "Structure",
    "Should categories be decided one by one, in a chain, from the top down, or by reading a step at a time?",
    _structures,
    baseline="independent links",
    analyses=[analyses.curve, analyses.blocking, analyses.steps],
)
