"""What a study is given to work with."""

import hashlib
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from time import monotonic, process_time
from typing import Any

from classifier.inputs import Category, Example, Progress
from classifier.settings import DEFAULTS, Settings

Journal = MutableMapping[str, Any]


@dataclass(frozen=True)
class Options:
    folds: int = 10
    by_date: bool = False
    categories: int = 11
    """How many of the largest categories `representations` takes."""
    runs: int = 5
    """How often `representations` repeats its cross-validation."""
    minutes: float = 10
    """The time that `tune` may take."""
    seed: int = 0


@dataclass
class Bench:
    examples: Sequence[Example]
    categories: Sequence[Category]
    settings: Settings = DEFAULTS
    """Those in force. The papers' studies take only the language and the blocklist from them."""
    options: Options = Options()
    journal: Journal = field(default_factory=dict)
    """Finished pieces of work, as JSON values. A study that is given the same journal again resumes."""
    progress: Progress = lambda share, message: None
    """May raise, to cancel the study."""
    resumed: list[float] = field(default_factory=list, init=False)
    """The seconds that each piece took, of those which an earlier run had done."""

    def __post_init__(self) -> None:
        self._started, self._done_before = monotonic(), set(self.journal)

    @property
    def seconds(self) -> float:
        """The time taken so far, with that of the earlier runs."""
        return monotonic() - self._started + sum(self.resumed)

    def once(self, piece: object, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """The result of a piece of work, with the `seconds` and `cpu_seconds` that it took when it was done."""
        key = hashlib.sha256(f"{self._fingerprint} {piece!r}".encode()).hexdigest()[:32]
        if key in self._done_before:
            self._done_before.remove(key)
            self.resumed.append(self.journal[key]["seconds"])
        elif key not in self.journal:
            started, cpu_started = monotonic(), process_time()
            result = work()
            times = {"seconds": monotonic() - started, "cpu_seconds": process_time() - cpu_started}
            self.journal[key] = result | times
        return self.journal[key]

    @cached_property
    def names(self) -> dict[str, str]:
        own = {category.key: category.name for category in self.categories}
        return {c.key: f"{own[c.parent]} > {c.name}" if c.parent in own else c.name for c in self.categories}

    @cached_property
    def _fingerprint(self) -> str:
        """Changes with the archive or the settings, so that old work is never taken for new."""
        digest = hashlib.sha256(repr((self.settings, list(self.categories))).encode())
        for example in self.examples:
            labels = sorted(example.categories), sorted(example.unknown)
            digest.update(repr((example.document, labels, example.weight, example.group)).encode())
        return digest.hexdigest()
