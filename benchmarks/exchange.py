"""Import and export through the commands, start-up included, with each one's peak memory.

    NEWSDESK_HOME=/a/copy/of/the/large/desk NEWSDESK_SHARED=../shared python -m benchmarks.exchange

The environment names a desk that `benchmarks.newsroom` has built; this adds articles to it. The empty desks are
made in a temporary folder, on SQLite. Targets: import 1,000 articles a second, and at least half its rate into the
large desk; export 100,000 within 30 s.
"""

import argparse
import csv
import json
import os
import tempfile
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.newsroom import Stories
from benchmarks.site import cost_of, embedded_in, start_django


def main(articles: int, formats: list[str]) -> None:
    start_django()
    from newsdesk.core.desks import default_desk

    present = default_desk().articles.count()
    print(f"{'':44}{'articles':>9}{'seconds':>9}{'a second':>10}{'CPU s':>8}{'peak MB':>9}")
    for name in formats:
        _time(f"export {name}", present, ["export_articles", "--format", name])
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            lines, table = pool.submit(_write_stories, Path(folder), present, articles).result()
        for file in (lines, table):
            empty = embedded_in(Path(f"{file}-home"))
            cost_of("export_articles", variables=empty)
            _time(f"import {file.suffix[1:]} into an empty desk", articles, ["import_articles", str(file)], empty)
        _time(f"import jsonl into {present:,}", articles, ["import_articles", "--create-categories", str(lines)])
        _time("the same file again", articles, ["import_articles", str(lines)])


def _write_stories(folder: Path, first: int, count: int) -> tuple[Path, Path]:
    stories = Stories(seed=first + 1)
    made = [stories.make(number) for number in range(first, first + count)]
    lines, table = folder / "stories.jsonl", folder / "stories.csv"
    lines.write_text("".join(json.dumps(story) + "\n" for story in made))
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(made[0]))
        writer.writeheader()
        writer.writerows(story | {"categories": "; ".join(story["categories"])} for story in made)
    return lines, table


def _time(label: str, articles: int, arguments: list[str], variables: Mapping[str, str] = os.environ) -> None:
    seconds, cpu, megabytes = cost_of(*arguments, variables=variables)
    print(f"{label:44}{articles:9,}{seconds:9.1f}{articles / seconds:10,.0f}{cpu:8.1f}{megabytes:9.0f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=20_000, help="how many to import")
    parser.add_argument("--formats", nargs="*", default=["jsonl", "csv", "ninjs", "xlsx"], help="which to export")
    options = parser.parse_args()
    main(options.articles, options.formats)
