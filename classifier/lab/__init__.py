"""Experiments on an archive: the studies of two papers, and a search for better settings.

    findings = study("features")(Bench(examples, categories))
    print(*findings.conclusions)

Importing the package is quick, because a study loads scikit-learn only when it is asked for.
"""

from collections.abc import Callable
from pkgutil import resolve_name

from classifier.lab.bench import Bench, Journal, Options
from classifier.lab.findings import Chart, Findings, Proposal, Row, Section, Table
from classifier.lab.journal import FileJournal

STUDIES = {
    "features": "thesis:FEATURES",
    "title-weight": "thesis:TITLE_WEIGHT",
    "source": "thesis:SOURCE",
    "structure": "thesis:STRUCTURE",
    "presets": "presets:presets",
    "representations": "representations:representations",
    "tune": "tuning:tune",
}

__all__ = [
    "STUDIES", "Bench", "Chart", "FileJournal", "Findings", "Journal", "Options", "Proposal", "Row", "Section", "Table",
    "study",
]  # fmt: skip


def study(name: str) -> Callable[[Bench], Findings]:
    return resolve_name(f"classifier.lab.{STUDIES[name]}")
