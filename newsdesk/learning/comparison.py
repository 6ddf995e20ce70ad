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

    @property
    def difference(self) -> float:
        return self.candidate.score - self.live.score

    @property
    def clearly_worse(self) -> bool:
        return self.difference < -max(self.margin, TOLERANCE)

    @property
    def clearly_better(self) -> bool:
        return self.difference > max(self.margin, 0.001)

    @property
    def sentence(self) -> str:
        basis = (
            f"on {self.held_out:,} recent articles that neither had seen" if self.held_out else "in cross-validation"
        )
        return (
            f"It scored {self.candidate.score * 100:.1f} against version {self.live_number}’s "
            f"{self.live.score * 100:.1f} {basis}."
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        results: dict[str, Any] = {side: Result(**values[side]) for side in ("live", "candidate")}
        return cls(**{**values, **results})
