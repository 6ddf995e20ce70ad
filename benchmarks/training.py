"""The time and memory that `newsdesk train` takes on a large archive.

    NEWSDESK_SHARED=../shared python -m benchmarks.training

The target is 100,000 articles in 100 categories within 5 minutes and 3 GB, on two cores. The texts are those of
`benchmarks.newsroom`, and its categories are dealt into the number asked for.
"""

import argparse
import json
import tempfile
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.newsroom import Stories
from benchmarks.site import cost_of, embedded_in


def write_archive(path: Path, articles: int, categories: int) -> None:
    with path.open("w") as file:
        for story in map(Stories().make, range(articles)):
            story["categories"] = [f"Topic {zlib.crc32(name.encode()) % categories}" for name in story["categories"]]
            print(json.dumps(story), file=file)


def main(articles: int, categories: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive, variables = Path(folder, "archive.jsonl"), embedded_in(Path(folder))
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_archive, archive, articles, categories).result()
        print("import:", cost_of("import_articles", archive, variables=variables))
        print("train:", cost_of("train", variables=variables))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--categories", type=int, default=100)
    main(**vars(parser.parse_args()))
