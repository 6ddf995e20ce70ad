"""Trains Annif's Omikuji back end and scores a test file. Run by Annif's own Python: peer.py CORPUS STEMMER REPORT."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

BATCH = 32
PROJECT = {
    "name": "news",
    "language": "en",
    "vocab": "news",
    "backend": "omikuji",
    # The "Bonsai" tree settings.
    "cluster_balanced": False,
    "cluster_k": 100,
    "max_depth": 3,
    "min_df": 2,
}


def texts_and_labels(path: Path) -> list[tuple[str, list[str]]]:
    with path.open(encoding="utf-8") as lines:
        articles = [json.loads(line) for line in lines if line.strip()]
    return [(" ".join(f"{a.get('title', '')}. {a.get('body', '')}".split()), a["categories"]) for a in articles]


def annif(*arguments: str) -> None:
    subprocess.run([Path(sys.executable).with_name("annif"), *arguments], check=True)


def main(corpus: Path, stemmer: str, report: Path) -> None:
    os.chdir(report.parent)
    training = texts_and_labels(corpus / "train.jsonl")
    names = sorted({name for _, labels in training for name in labels})
    uris = {name: f"<urn:category:{number}>" for number, name in enumerate(names)}
    settings = PROJECT | {"analyzer": f"snowball({stemmer})" if stemmer else "simple"}
    files = {
        "projects.cfg": ["[news]", *(f"{key}={value}" for key, value in settings.items())],
        "categories.tsv": [f"{uri}\t{name}" for name, uri in uris.items()],
        "articles.tsv": [f"{text}\t{' '.join(uris[name] for name in labels)}" for text, labels in training],
    }
    for name, lines in files.items():
        Path(name).write_text("\n".join([*lines, ""]), encoding="utf-8")
    annif("load-vocab", "--language", "en", "news", "categories.tsv")
    start = time.perf_counter()
    annif("train", "news", "articles.tsv")
    train_seconds = time.perf_counter() - start

    from annif.corpus import Document
    from annif.registry import AnnifRegistry

    project = AnnifRegistry("projects.cfg", "data", False).get_project("news")
    project.initialize()
    documents = [Document(text=text) for text, _ in texts_and_labels(corpus / "test.jsonl")]
    start = time.perf_counter()
    results = [
        {names[int(project.subjects[hit.subject_id].uri.rpartition(":")[2])]: float(hit.score) for hit in hits}
        for first in range(0, len(documents), BATCH)
        for hits in project.suggest(documents[first : first + BATCH])
    ]
    rate = len(documents) / (time.perf_counter() - start)
    report.write_text(json.dumps({"results": results, "train_seconds": train_seconds, "articles_a_second": rate}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
