"""A study's findings as one self-contained page, and as a table of every figure."""

import csv
from dataclasses import dataclass
from typing import TextIO

import pygal
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString

from classifier.lab import Bench, Chart, Findings
from newsdesk.learning.charts import inline_svg

MOST_X_LABELS = 12
SPARE_SCALE = 0.05
GRAPHS = {"lines": pygal.Line, "bars": pygal.HorizontalBar, "verdicts": pygal.HorizontalStackedBar}


@dataclass(frozen=True, slots=True)
class Figure:
    chart: Chart
    svg: SafeString


def report_page(findings: Findings, bench: Bench, archive: str) -> str:
    context = {
        "findings": findings,
        "archive": archive,
        "minutes": bench.seconds / 60,
        "made": timezone.now(),
        "sections": [
            (section, [Figure(chart, _draw(chart)) for chart in section.charts])
            for section in findings.sections
            if section.text or section.charts or section.tables
        ],
    }
    return render_to_string("learning/study_report.html", context)


def write_results(findings: Findings, stream: TextIO) -> None:
    """A row for each setting and measure. No cell holds users' text."""
    factors = list(dict.fromkeys(factor for row in findings.rows for factor in row.levels))
    writer = csv.writer(stream)
    writer.writerow(["setting", "measure", "value", *(factor.replace(" ", "_") for factor in factors)])
    for row in findings.rows:
        levels = [row.levels.get(factor, "") for factor in factors]
        writer.writerows([row.setting, measure, round(value, 6), *levels] for measure, value in row.measures.items())


def _draw(chart: Chart) -> SafeString:
    # pygal stacks horizontal bars from the bottom up.
    bars = chart.kind != "lines"
    order, graph = slice(None, None, -1 if bars else 1), GRAPHS[chart.kind]()
    for name, values in chart.series.items():
        graph.add(name, [round(value, 4) for value in values][order])
    labels = chart.labels[order]
    covered = [*chart.reaches, *(value for values in chart.series.values() for value in values), *([0] if bars else [])]
    spare = (max(covered) - min(covered)) * SPARE_SCALE or SPARE_SCALE
    return inline_svg(
        graph,
        range=(min(covered) - spare, max(covered) + spare),
        width=760 if chart.is_wide else 420,
        height=50 + 28 * len(labels) if bars else 240,
        dots_size=3.5,
        margin=8,
        margin_right=36,
        x_labels=list(labels),
        x_labels_major=list(labels[:: 1 + len(labels) // (MOST_X_LABELS + 1)]),
        show_minor_x_labels=bars,
        max_scale=10 if chart.is_wide else 6,
    )
