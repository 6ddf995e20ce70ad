"""An archive that is tokenised once, and then weighed in any of the thesis's ways."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from classifier.counts import Counts
from classifier.dataset import prepare
from classifier.inputs import Document, Example
from classifier.lab.bench import Bench
from classifier.lab.recipes import NEWS_BLOCKLIST, Recipe
from classifier.words import LONGEST_WORD, analyzer

FEWEST_DOCUMENTS = 4
LONG_LEAD = 1000
LEVELS = 255


class Texts:
    def __init__(self, bench: Bench) -> None:
        examples, settings = bench.examples, bench.settings
        # The classifier counts in a title, a lead and a text. Each body's end is read as a document of its own,
        # which gives the fourth selection.
        starts = [shortened(example, LONG_LEAD) for example in examples]
        ends = [
            Example(Document(body=example.document.body[len(start.document.body) :]), frozenset())
            for example, start in zip(examples, starts, strict=True)
        ]
        reading = replace(settings, text="text", phrases=True, blocklist=())
        both, rows = prepare(starts + ends, bench.categories, reading), np.arange(len(examples))
        self.dataset = both.take(rows)

        counts, rest = self.dataset.counts, both.counts.take(rows + len(examples))
        self._title, lead, long_lead = (_matrix(counts, place) for place in range(3))
        self._reaches = {"title": self._title, "500": lead, "1000": long_lead, "all": long_lead + _matrix(rest, 2)}
        terms = [term.split(" ") for term in both.lexicon.terms]
        blocklist = settings.blocklist or NEWS_BLOCKLIST
        blocked = {" ".join(analyzer(settings.language, settings.stemmer).terms(entry)) for entry in blocklist}
        self._is_word = np.array([len(words) == 1 for words in terms], bool)
        self._is_blocked = np.array([not blocked.isdisjoint([*words, " ".join(words)]) for words in terms], bool)
        self.blocked_terms = len(blocked.intersection(both.lexicon.terms))

    def weighed(self, recipe: Recipe, train: NDArray) -> Counts:
        """Every article's tf-idf, by the `train` rows' frequencies, in whole steps that a rule tree can test."""
        frequencies = self._reaches[recipe.text] + np.float32(recipe.title_weight - 1) * self._title
        documents = np.bincount(frequencies[train].indices, minlength=frequencies.shape[1])
        kept = np.flatnonzero((documents >= FEWEST_DOCUMENTS) & (self._is_word | recipe.phrases))
        values = frequencies[:, kept]
        if len(kept):
            values = TfidfTransformer(smooth_idf=False).fit(values[train]).transform(values, copy=False)
        if recipe.blocklist:
            values = values[:, np.flatnonzero(~self._is_blocked[kept])]
        levels = np.zeros((3, values.nnz), np.uint8)
        levels[2] = np.minimum(np.ceil(LEVELS * np.sqrt(values.data)), LEVELS)
        return Counts(values.indptr.astype(np.int32), values.indices.astype(np.int32), levels, max(1, values.shape[1]))


def shortened(example: Example, length: int) -> Example:
    """With the title, and the whole words among the body's first characters."""
    body = example.document.body
    if len(body) > length:
        # Where no space is near, as in Chinese, the cut falls anywhere.
        spaces = [end for end in range(max(0, length - LONGEST_WORD), length + 1) if body[end].isspace()]
        body = body[: max(spaces, default=length)]
    return replace(example, document=replace(example.document, body=body))


def _matrix(counts: Counts, place: int) -> sparse.csr_array:
    matrix = counts.matrix(counts.mentions[place]).astype(np.float32)
    matrix.eliminate_zeros()
    return matrix
