"""Charts as inline SVG, drawn by pygal and coloured by the site's stylesheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

import pygal
from django.utils.safestring import SafeString, mark_safe
from lxml import etree
from pygal.style import Style

WIDTH, HEIGHT = 440, 190
MOST_X_LABELS = 5
MOST_DOTS = 35


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    # `None` leaves a gap.
    values: Sequence[float | None]


def as_count(value: float) -> str:
    return f"{value:,.0f}"


def as_percent(value: float) -> str:
    return f"{value:.0%}"


def bar_chart(labels: Sequence[str], series: Series) -> SafeString:
    return _draw(pygal.Bar(), labels, [series], as_count, _round_steps(series))


def line_chart(labels: Sequence[str], series: Series) -> SafeString:
    return _draw(_line(labels), labels, [series], as_count, _round_steps(series))


def share_chart(labels: Sequence[str], *series: Series) -> SafeString:
    return _draw(_line(labels), labels, series, as_percent, [0, 0.25, 0.5, 0.75, 1])


def _line(labels: Sequence[str]) -> pygal.Line:
    return pygal.Line(dots_size=3 if len(labels) <= MOST_DOTS else 1.75)


def _round_steps(series: Series) -> list[float]:
    """Whole, round values from zero to just above the highest."""
    highest = max([4, *filter(None, series.values)])
    magnitude = 10 ** floor(log10(highest / 4))
    step = next(size * magnitude for size in (1, 2, 5, 10) if size * magnitude * 4 >= highest)
    return [step * count for count in range(ceil(highest / step) + 1)]


def _draw(
    chart: pygal.Graph,
    labels: Sequence[str],
    all_series: Sequence[Series],
    written: Callable[[float], str],
    steps: Sequence[float],
) -> SafeString:
    for series in all_series:
        points = zip(labels, series.values, strict=True)
        chart.add(
            series.name,
            [
                None if value is None else {"value": value, "tooltip": f"{label}: {written(value)} {series.name}"}
                for label, value in points
            ],
        )
    return inline_svg(
        chart,
        width=WIDTH,
        height=HEIGHT,
        margin=6,
        margin_right=24,
        x_labels=list(labels),
        x_labels_major=list(labels[:: -ceil(len(labels) / MOST_X_LABELS)]),
        show_minor_x_labels=False,
        y_labels=list(steps),
        range=(0, steps[-1]),
        value_formatter=written,
    )


def inline_svg(chart: pygal.Graph, **layout: object) -> SafeString:
    """Bare shapes and labels, for a page to colour and to give a legend."""
    style = Style(label_font_size=12, major_label_font_size=12)
    svg = chart.render_tree(style=style, css=[], js=[], show_legend=False, no_data_text="", truncate_label=-1, **layout)
    # pygal's own script and styles would break the page's security policy and its dark theme.
    etree.strip_elements(svg, "{*}defs", "{*}desc", etree.Comment)
    svg.remove(svg.find("{*}title"))
    svg.set("aria-hidden", "true")
    return mark_safe(etree.tostring(svg, encoding="unicode"))
