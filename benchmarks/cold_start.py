"""When a new category's learned link should take over from its name.

Some of a labelled file's categories are made new: unknown in the older articles, and known in the newer ones only up to
their first few examples. Each way of suggesting them is then scored on the last quarter of the file.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import classifier
from classifier import Category, Document, Example

OLDER, LEARNED_FROM = 0.45, 0.75
Pairs = set[tuple[int, str]]


def with_new_categories(examples: list[Example], new: list[str], wanted: int) -> list[Example]:
    seen: Counter[str] = Counter()
    masked = []
    for row, example in enumerate(examples[: int(len(examples) * LEARNED_FROM)]):
        unknown = frozenset(key for key in new if row < len(examples) * OLDER or seen[key] >= wanted)
        seen.update(example.categories - unknown)
        masked.append(Example(example.document, example.categories - unknown, unknown))
    return masked


def scores(suggested: Pairs, truth: Pairs) -> str:
    right = len(suggested & truth)
    precision, recall = right / max(1, len(suggested)), right / len(truth)
    return f"P {precision:.2f} R {recall:.2f} F1 {2 * right / (len(suggested) + len(truth)):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="labelled articles as JSON Lines; a training split")
    parser.add_argument("--articles", type=int, default=4000)
    parser.add_argument("--examples", type=int, nargs="+", default=[1, 3, 5, 10, 20])
    options = parser.parse_args()
    records = [json.loads(line) for line in options.file.read_bytes().splitlines()]
    random.Random(0).shuffle(records)
    examples = [
        Example(Document(record["title"], record["body"]), frozenset(record["categories"]))
        for record in records[: options.articles]
    ]
    sizes = Counter(key for example in examples for key in example.categories)
    categories = [Category(key, key.rpartition(" > ")[2]) for key in sorted(sizes)]
    large_enough = [key for key in sorted(sizes) if sizes[key] * (LEARNED_FROM - OLDER) >= max(options.examples)]
    new = large_enough[::2]
    held_out = examples[int(len(examples) * LEARNED_FROM) :]
    documents = [example.document for example in held_out]
    truth = {(row, key) for row, example in enumerate(held_out) for key in example.categories if key in new}
    names = {category.key: [category.name] for category in categories if category.key in new}
    named = {(row, key) for row, rules in enumerate(classifier.keyword_rules(documents, names, "en")) for key in rules}
    print(f"{len(new)} new categories. The name alone: {scores(named, truth)}")
    for wanted in options.examples:
        predictions = classifier.train(with_new_categories(examples, new, wanted), categories).suggest(documents)
        learned = {
            (row, made.category)
            for row, prediction in enumerate(predictions)
            for made in prediction.suggestions
            if made.category in new and not made.best_guess
        }
        print(f"{wanted:3} examples. Link: {scores(learned, truth)}. Link or name: {scores(learned | named, truth)}")


if __name__ == "__main__":
    main()
