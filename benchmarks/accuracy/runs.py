"""Runs Newsdesk and Annif on a corpus, each as its users would."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.site import MANAGE, embedded_in

TIMED_RUNS = 3


@dataclass(frozen=True)
class Run:
    results: list[dict[str, Any]]
    """A line of output for each test article."""
    train_seconds: float
    articles_a_second: float


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def timed(command: list[Any], environment: dict[str, str], output: Path) -> float:
    with output.open("wb") as stream:
        start = time.perf_counter()
        finished = subprocess.run(command, env=environment, stdout=stream, stderr=subprocess.PIPE, check=False)
    if finished.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{finished.stderr.decode()[-2000:]}")
    return time.perf_counter() - start


def run_newsdesk(corpus: Path, language: str, rules_only: bool) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        environment = embedded_in(Path(folder, "home"))
        output, one_article = Path(folder, "output"), Path(folder, "one.jsonl")

        def newsdesk(*arguments: object) -> float:
            return timed([*MANAGE, *arguments], environment, output)

        newsdesk("import_articles", corpus / "train.jsonl")
        training = newsdesk("train", "--language", language, *["--rules-only"] * rules_only)
        one_article.write_text(json.dumps(read_lines(corpus / "test.jsonl")[0]))
        start_up = min(newsdesk("suggest", one_article) for _ in range(TIMED_RUNS))
        whole = min(newsdesk("suggest", corpus / "test.jsonl") for _ in range(TIMED_RUNS))
        results = read_lines(output)
    return Run(results, training, len(results) / max(whole - start_up, 0.01))


def run_annif(python: Path, corpus: Path, stemmer: str) -> Run:
    environment = dict(os.environ)
    if shared := os.environ.get("NEWSDESK_SHARED"):
        environment.setdefault("NLTK_DATA", str(Path(shared, "tools", "nltk_data").resolve()))
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        script = Path(__file__).with_name("peer.py")
        timed([python, script, corpus.resolve(), stemmer, report], environment, Path(folder, "log"))
        return Run(**json.loads(report.read_text()))
