"""Trying one setting on every split, and scoring what it suggested."""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.dataset import Dataset
from classifier.evaluation.measures import Evaluation, measure_rows, micro_f
from classifier.evaluation.sizes import TreeSizes
from classifier.evaluation.splits import Split, Splitting
from classifier.evaluation.validation import Outcome
from classifier.lab.bench import Bench

Attempt = Callable[[Split], Outcome]


@dataclass(frozen=True)
class Result:
    """What every split gave for one setting."""

    dataset: Dataset
    splitting: Splitting
    suggested: sparse.csr_array
    sizes: TreeSizes
    counted: Counter[tuple[str, str]]
    seconds: float
    cpu_seconds: float

    @cached_property
    def evaluation(self) -> Evaluation:
        rows = self.splitting.tested
        return measure_rows(self.dataset, rows, self.suggested[rows].toarray())

    @property
    def measures(self) -> Mapping[str, float]:
        return {
            **self.evaluation.measures,
            **({"micro_f1_sd": float(self.scores().std(ddof=1))} if self.splitting.parts[1:] else {}),
            "nodes_per_tree": self.sizes.nodes_per_tree,
            "inputs_per_tree": self.sizes.inputs_per_tree,
            "cpu_seconds": self.cpu_seconds,
        }

    def scores(self, beta: float = 1.0) -> NDArray:
        """The micro F of each part of the splitting."""
        truth, known, parts = self.dataset.labels, self.dataset.known, self.splitting.parts
        return np.array([micro_f(truth[rows], self.suggested[rows].toarray(), known[rows], beta) for rows in parts])


def try_settings(
    bench: Bench, dataset: Dataset, splitting: Splitting, attempts: Mapping[str, tuple[object, Attempt]]
) -> dict[str, Result]:
    """By name, the result of each setting and the function that tries it."""

    def report(number: int, name: str, share: float) -> None:
        bench.progress((number + share) / len(attempts), f"Setting {number + 1} of {len(attempts)}: {name}")

    return {
        name: try_setting(bench, dataset, splitting, setting, attempt, partial(report, number, name))
        for number, (name, (setting, attempt)) in enumerate(attempts.items())
    }


def try_setting(
    bench: Bench,
    dataset: Dataset,
    splitting: Splitting,
    setting: object,
    attempt: Attempt,
    progress: Callable[[float], None],
) -> Result:
    """Each split's outcome is journalled under the setting's `repr`."""
    entries = []
    for number, split in enumerate(splitting.splits):
        progress(number / len(splitting.splits))
        piece = setting, len(dataset), zlib.crc32(split.train.tobytes()), zlib.crc32(split.test.tobytes())
        entries.append(bench.once(piece, partial(_entry, attempt, split)))
    rows, columns = (np.array([n for entry in entries for n in entry[axis]], int) for axis in ("rows", "columns"))
    counted = Counter[tuple[str, str]]()
    for entry in entries:
        counted.update({(what, where): count for what, where, count in entry["counted"]})
    return Result(
        dataset,
        splitting,
        sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=dataset.labels.shape),
        sum((TreeSizes(*entry["sizes"]) for entry in entries), TreeSizes()),
        counted,
        sum(entry["seconds"] for entry in entries),
        sum(entry["cpu_seconds"] for entry in entries),
    )


def _entry(attempt: Attempt, split: Split) -> dict[str, Any]:
    outcome = attempt(split)
    rows, columns = np.nonzero(outcome.suggested)
    return {
        "rows": split.test[rows].tolist(),
        "columns": columns.tolist(),
        "sizes": list(astuple(outcome.sizes)),
        "counted": [[*name, count] for name, count in outcome.counted.items()],
    }
