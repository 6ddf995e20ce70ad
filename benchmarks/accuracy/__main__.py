"""Prints accuracy and speed for corpus folders, each with a train.jsonl and a test.jsonl, beside Annif.

    python -m benchmarks.accuracy [--annif /path/to/venv/bin/annif] [--rules-only] [CORPUS_FOLDER...]

Without folders, those in $NEWSDESK_SHARED/corpora are used. A folder whose name ends in a language code, such as
"news-de", is read in that language. Annif is looked for in $ANNIF and on the PATH.
"""

import argparse
import os
import shutil
from pathlib import Path

from benchmarks.accuracy.figures import at_best_threshold, honesty, resampled_f1, with_interval
from benchmarks.accuracy.runs import Run, read_lines, run_annif, run_newsdesk
from classifier import LANGUAGES


def print_row(*cells: str) -> None:
    print(f"  {cells[0]:<12}{cells[1]:<28}{cells[2]:<28}{cells[3]:>10}{cells[4]:>14}", flush=True)


def speeds(run: Run) -> tuple[str, str]:
    return f"{run.train_seconds:.1f} s", f"{run.articles_a_second:,.0f}"


def compare(corpus: Path, language: str, rules_only: bool, annif: str | None) -> None:
    truth = [set(article["categories"]) for article in read_lines(corpus / "test.jsonl")]
    print(f"\n{corpus.name}: {len(truth):,} test articles, with 95% bootstrap intervals")
    print_row("", "micro-F1", "macro-F1", "training", "articles/s")
    ours = run_newsdesk(corpus, language, rules_only)
    our_f1 = resampled_f1(truth, [{s["category"] for s in line["suggestions"]} for line in ours.results])
    print_row("Newsdesk", *map(with_interval, our_f1.T), *speeds(ours))
    if annif:
        peer = run_annif(Path(annif).resolve().with_name("python"), corpus, LANGUAGES.get(language, "").lower())
        peer_f1 = resampled_f1(truth, at_best_threshold(truth, peer.results))
        print_row("Annif", *map(with_interval, peer_f1.T), *speeds(peer))
        ratios = peer.train_seconds / ours.train_seconds, ours.articles_a_second / peer.articles_a_second
        gains = (with_interval(gain, "+") for gain in (our_f1 - peer_f1).T)
        print_row("gain", *gains, *(f"{ratio:.1f}x" for ratio in ratios))
    figures = honesty(truth, ours.results)
    print(
        f"  Calibration error {figures.calibration_error:.3f}; {figures.supported:.1%} with a supporting rule; median "
        f"present conditions {figures.present_conditions:g}; record overstatement {figures.overstatement:.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="*", type=Path, metavar="CORPUS_FOLDER")
    parser.add_argument("--annif", default=os.environ.get("ANNIF") or shutil.which("annif"), help="Annif's command")
    parser.add_argument("--language", help="the language of every corpus, such as de")
    parser.add_argument("--rules-only", action="store_true")
    options = parser.parse_args()
    shared = os.environ.get("NEWSDESK_SHARED")
    corpora = options.corpora or (sorted(Path(shared, "corpora").glob("*/")) if shared else [])
    if not corpora:
        parser.error("name at least one corpus folder (with make: CORPORA=...), or set NEWSDESK_SHARED")
    for corpus in corpora:
        if not all((corpus / name).is_file() for name in ("train.jsonl", "test.jsonl")):
            parser.error(f"{corpus} needs a train.jsonl and a test.jsonl")
    if not options.annif:
        print("Annif was not found, so Newsdesk runs alone. Set ANNIF to its command to compare them.")
    for corpus in corpora:
        ending = corpus.resolve().name.rpartition("-")[2]
        compare(
            corpus, options.language or (ending if ending in LANGUAGES else "en"), options.rules_only, options.annif
        )


main()
