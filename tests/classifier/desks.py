"""Small made-up archives, written as `(title, body, categories)`."""

import random

from classifier import Category, Document, Example, Settings, train
from tests.lab.archives import filler
from tests.stories import BEATS, story_about

FLAT = [Category(beat, beat.title()) for beat in BEATS]


def example(title, body, *keys, source="", **fields):
    return Example(Document(title, body, source), frozenset(keys), **fields)


def beats(each=15):
    return [example(*story_about(beat, number=number), beat) for number in range(each) for beat in BEATS]


def told_apart_by(clues, each=20, write=lambda clue, padding: ("", f"{padding} {clue}")):
    """For each key, articles that are all padding but for its clue."""
    chance = random.Random(0)
    return [example(*write(clue, filler(chance, 8)), key) for _ in range(each) for key, clue in clues.items()]


def trained(examples, categories=None, **settings):
    """Without a tree, the categories get names that say nothing."""
    keys = sorted({key for each in examples for key in each.categories})
    return train(examples, categories or [Category(key, "#") for key in keys], Settings(**settings))


def suggestions(model, title="", body="", source="", **options):
    return model.suggest([Document(title, body, source)], **options)[0].suggestions


def sure_of(model, *text, **options):
    return {each.category for each in suggestions(model, *text, **options) if not each.best_guess}
