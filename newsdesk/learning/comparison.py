"""A candidate's results beside the live model's, and what they amount to."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

# Editors lean toward what they are shown, which flatters the live model, so a small shortfall is forgiven.
TOLERANCE = 0.02


@dataclass(frozen=True, slots=True)
class Result:
    """`score` is the F-measure that the desk prefers."""

    precision: float
    recall: float
    exact: float
    score: float


@dataclass(frozen=True, slots=True)
class Comparison:
    live_number: int
    # How many unseen articles both were tested on; none when cross-validated scores were compared.
    held_out: int
    live: Result
    candidate: Result
    # How large a difference between their scores chance alone could make.
    margin: float
    # Beside a test on unseen articles: both cross-validated on those that the live version learned from.
    on_older: "Comparison | None" = None

    @property
    def difference(self) -> float:
        return self.candidate.score - self.live.score

    @property
    def clearly_worse(self) -> bool:
        return self.difference < -max(self.margin, TOLERANCE) or self.has_lost_ground

    @property
    def has_lost_ground(self) -> bool:
        """Wrongly filed articles make a test that both versions fail alike; the harm shows on the older ones.

        A desk that has changed its habits also loses there, but gains on the recent articles in return.
        """
        older = self.on_older
        return older is not None and older.clearly_worse and self.difference < -older.difference / 2

    @property
    def clearly_better(self) -> bool:
        return self.difference > max(self.margin, 0.001) and not self.has_lost_ground

    @property
    def sentence(self) -> str:
        basis = (
            f"on {self.held_out:,} recent articles that neither had seen" if self.held_out else "in cross-validation"
        )
        if self.on_older and self.has_lost_ground:
            basis += f", but {self.on_older._scores} on older ones. Check whether recent articles are filed wrongly"
        return f"It scored {self._scores} {basis}."

    @property
    def _scores(self) -> str:
        return f"{self.candidate.score * 100:.1f} against version {self.live_number}’s {self.live.score * 100:.1f}"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        results: dict[str, Any] = {side: Result(**values[side]) for side in ("live", "candidate")}
        older = values.get("on_older")
        return cls(**{**values, **results, "on_older": older and cls.from_dict(older)})
