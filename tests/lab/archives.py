"""Made-up archives in which the answer to a study is known."""

import random
from datetime import UTC, datetime, timedelta

from classifier import Category, Document, Example

TREE = [
    Category("fuels", "Fuels"),
    Category("oil", "Oil", "fuels"),
    Category("gas", "Gas", "fuels"),
    Category("wind", "Wind"),
]
CLUES = {"oil": "barrel", "gas": "methane", "wind": "turbine"}
FILLER = [f"{first}{second}x" for first in ("ba", "ke", "mi", "lo", "zu") for second in ("rad", "pel", "vin", "tor")]


def filler(chance, words):
    return " ".join(chance.choices(FILLER, k=words))


def archive(write, size=120, seed=0):
    """Articles a day apart, in turn under oil, gas and wind. `write(key, chance)` gives a document's fields."""
    chance, start = random.Random(seed), datetime(2026, 1, 1, tzinfo=UTC)
    keys = [list(CLUES)[number % 3] for number in range(size)]
    return [
        Example(Document(**write(key, chance), published=start + timedelta(days=day)), frozenset([key]))
        for day, key in enumerate(keys)
    ]


def clue_in_title(key, chance):
    return {"title": f"{CLUES[key]} {filler(chance, 2)}", "body": filler(chance, 10)}


def clue_at_the_end(key, chance):
    return {"title": filler(chance, 3), "body": f"{filler(chance, 170)} {CLUES[key]}"}


def clue_in_source(key, chance):
    return {"title": filler(chance, 3), "body": filler(chance, 10), "source": f"The {key} daily"}


def no_clue(key, chance):
    return {"title": filler(chance, 3), "body": filler(chance, 10)}


def figures(findings, measure="micro_f1"):
    return {row.setting: row.measures[measure] for row in findings.rows}


def table(findings, caption):
    found = next(table for section in findings.sections for table in section.tables if caption in table.caption)
    return {row[0]: dict(zip(found.columns, row, strict=True)) for row in found.rows}
