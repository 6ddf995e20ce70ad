"""The 20 representations and five learners of Radovanović and Ivanović (2008)."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import ComplementNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

# The paper ran WEKA's learners with their defaults, and these are scikit-learn's nearest.
LEARNERS: dict[str, Callable[[], Any]] = {
    "complement naive Bayes": ComplementNB,
    "linear SVM": lambda: LinearSVC(loss="hinge", tol=0.01, random_state=0),
    "perceptron": lambda: SGDClassifier(
        loss="perceptron",
        penalty=None,
        learning_rate="constant",
        eta0=1,
        average=True,
        max_iter=1,
        tol=None,
        random_state=0,
    ),
    "1-NN": lambda: KNeighborsClassifier(1, algorithm="brute"),
    "tree": lambda: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0),
}
_FREQUENCIES: dict[str, Callable[[NDArray], NDArray]] = {"01": np.sign, "tf": np.copy, "logtf": np.log1p}


@dataclass(frozen=True, slots=True)
class Representation:
    stemmed: bool
    normalised: bool
    frequency: str
    idf: bool

    @property
    def name(self) -> str:
        """As in the paper's table 2, such as m-norm-logtfidf."""
        weighting = self.frequency.replace("01", "") + "idf" if self.idf else self.frequency
        return "m-" * self.stemmed + "norm-" * self.normalised + weighting

    def weigh(self, counts: sparse.csr_array, rarity: NDArray) -> sparse.csr_array:
        values = _FREQUENCIES[self.frequency](counts.data)
        weighed = sparse.csr_array(
            (values * rarity[counts.indices] if self.idf else values, counts.indices, counts.indptr), counts.shape
        )
        return normalize(weighed, copy=False) if self.normalised else weighed


REPRESENTATIONS = [
    Representation(stemmed, normalised, frequency, idf)
    for stemmed, normalised, frequency, idf in product((False, True), (False, True), _FREQUENCIES, (False, True))
    if not (normalised and frequency == "01")
]
