"""The study of Radovanović and Ivanović (2008): short texts, one category against the rest."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import RepeatedStratifiedKFold
from threadpoolctl import threadpool_limits

from classifier.dataset import Dataset, prepare
from classifier.errors import TooFewExamples
from classifier.lab import sections
from classifier.lab.bench import Bench
from classifier.lab.findings import Findings
from classifier.lab.learners import LEARNERS, REPRESENTATIONS
from classifier.lab.texts import shortened
from classifier.lab.wins import FOLDS, KEPT_TERMS, Tournament
from classifier.words import analyzer

SNIPPET = 200
SAMPLE = 700
FEWEST_POSITIVES = 2 * FOLDS
STAND_INS = (
    "The study follows Radovanović and Ivanović (2008). CART stands in for C4.5, the averaged perceptron for the "
    "voted one, LIBLINEAR for SMO, and Snowball for Porter’s stemmer."
)


def representations(bench: Bench) -> Findings:
    bench.progress(0, "Reading the articles")
    reading = replace(bench.settings, stemmer="none", text="text", phrases=False, blocklist=())
    dataset = prepare([shortened(example, SNIPPET) for example in bench.examples], bench.categories, reading)
    words = dataset.counts.matrix(dataset.counts.mentions[2]).astype(float)
    stems = words @ _stemming(dataset.lexicon.terms, bench.settings.language)
    options = bench.options
    samples = _samples(dataset, options.categories, options.seed)
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=options.runs, random_state=options.seed)

    entries = []
    for number, (key, (rows, truth)) in enumerate(samples.items()):
        for fold, (train, test) in enumerate(folds.split(rows, truth)):
            share = (number + fold / folds.get_n_splits()) / len(samples)
            bench.progress(share, f"Category {number + 1} of {len(samples)}: {bench.names[key]}")
            work = partial(_one_fold, (words[rows], stems[rows]), truth, train, test)
            entries.append(bench.once(("representations", key, options.seed, fold), work))
    shape = len(samples), -1, 2, len(LEARNERS), len(REPRESENTATIONS), 4
    tournament = Tournament(np.reshape([entry["confusion"] for entry in entries], shape))
    sizes = {bench.names[key]: len(rows) for key, (rows, _) in samples.items()}
    tested_by = (
        f"{options.runs} × {FOLDS}-fold cross-validation on the title and the first {SNIPPET} characters, in a "
        f"balanced sample for each of the {len(samples)} largest categories"
    )
    return Findings(
        "Representations",
        "Which way of weighing words suits each of five learners, on short texts?",
        [*tournament.sections(sizes), sections.method(dataset, tested_by, STAND_INS)],
        tournament.rows(),
    )


def _stemming(words: list[str], language: str) -> sparse.csr_array:
    """Words x stems, so that the stemmed counts need no second reading."""
    stems, columns = np.unique([analyzer(language).term(word) for word in words], return_inverse=True)
    return sparse.csr_array((np.ones(len(words)), (np.arange(len(words)), columns)), shape=(len(words), len(stems)))


def _samples(dataset: Dataset, categories: int, seed: int) -> dict[str, tuple[NDArray, NDArray]]:
    """For each of the largest categories, as many rows with it as without, and which is which. No story is in twice."""
    stories = np.random.default_rng(seed).permutation(np.unique(dataset.groups, return_index=True)[1])
    targets, known = dataset.targets()
    samples: dict[str, tuple[NDArray, NDArray]] = {}
    for column in np.argsort(-dataset.labels.sum(axis=0), kind="stable"):
        inside = stories[dataset.labels[stories, column]]
        outside = stories[known[stories, column] & ~targets[stories, column]]
        half = min(len(inside), len(outside), SAMPLE // 2)
        if half >= FEWEST_POSITIVES and len(samples) < categories:
            samples[dataset.categories[column].key] = (
                np.append(inside[:half], outside[:half]),
                np.arange(2 * half) < half,
            )
    if not samples:
        raise TooFewExamples(f"This study needs a category with {FEWEST_POSITIVES} articles, and as many without it.")
    return samples


def _one_fold(counts: tuple[sparse.csr_array, ...], truth: NDArray, train: NDArray, test: NDArray) -> dict[str, Any]:
    """Cuts x learners x representations x (right no, wrong yes, missed, right yes). `counts` is of words and stems."""
    confusion = np.zeros((2, len(LEARNERS), len(REPRESENTATIONS), 4), int)
    # The fits are so small that checks and thread pools would cost more than they do.
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        threadpool_limits(1),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", ConvergenceWarning)
        for cut, limit in enumerate((None, KEPT_TERMS)):
            vocabularies = [_vocabulary(each, train, limit) for each in counts]
            for place, representation in enumerate(REPRESENTATIONS):
                vectors = representation.weigh(*vocabularies[representation.stemmed])
                seen, unseen = vectors[train], vectors[test]
                for number, learner in enumerate(LEARNERS.values()):
                    said = learner().fit(seen, truth[train]).predict(unseen)
                    confusion[cut, number, place] = np.bincount(2 * truth[test] + said, minlength=4)
    return {"confusion": confusion.ravel().tolist()}


def _vocabulary(counts: sparse.csr_array, train: NDArray, limit: int | None) -> tuple[sparse.csr_array, NDArray]:
    """The counts of the training rows' most frequent terms, and each one's idf."""
    seen = counts[train]
    uses = seen.sum(axis=0)
    if not uses.any():
        raise TooFewExamples("These articles have no words to learn from.")
    kept = np.sort(np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)][:limit])
    chosen = counts[:, kept]
    chosen.sort_indices()
    chosen.indices, chosen.indptr = chosen.indices.astype(np.int32), chosen.indptr.astype(np.int32)
    return chosen, np.log(len(train) / np.bincount(seen.indices)[kept])
