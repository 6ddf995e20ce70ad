"""What a study found, as plain text and numbers that any page can show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    """The first cell names the row."""
    folded: bool = False
    """Whether it is for looking things up, and can start closed."""


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[float]]
    kind: Literal["lines", "bars", "verdicts"] = "lines"
    """Verdicts are bars in two series, the clear and the unclear, of which each label has one."""
    reaches: Sequence[float] = ()
    """Values that the scale must cover, besides those that are drawn."""

    @property
    def is_wide(self) -> bool:
        return len(self.labels) > 12 or max(map(len, self.labels)) > 24


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    text: str = ""
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    conclusions: Sequence[str] = ()
    """Sentences for the head of the report."""


@dataclass(frozen=True, slots=True)
class Row:
    """One setting's figures."""

    setting: str
    measures: Mapping[str, float]
    levels: Mapping[str, str] = field(default_factory=dict)
    """Its value for each factor of the study."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """Changes to the classifier's settings that scored better on articles which had no part in choosing them."""

    changes: Mapping[str, Any]
    is_clear: bool
    """Whether the gain is more than noise."""


@dataclass(frozen=True, slots=True)
class Findings:
    title: str
    question: str
    sections: Sequence[Section]
    rows: Sequence[Row]
    proposal: Proposal | None = None

    @property
    def conclusions(self) -> list[str]:
        return [sentence for section in self.sections for sentence in section.conclusions]


def on_one_scale(charts: Sequence[Chart]) -> list[Chart]:
    """Side by side on scales of their own, a slight effect would look as large as a strong one."""
    values = [value for chart in charts for series in chart.series.values() for value in series]
    return [replace(chart, reaches=(min(values), max(values))) for chart in charts]


def figure(value: float) -> str:
    return f"{value:.3f}"


def points(gain: float) -> str:
    """A difference between two figures, in hundredths."""
    return signed(round(100 * gain, 1), ".1f")


def signed(value: float, form: str = ".0f") -> str:
    return f"{value:+{form}}".replace("-", "−") if value else f"{0:{form}}"


def probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def listed(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
