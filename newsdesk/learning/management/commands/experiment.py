from argparse import ArgumentTypeError
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from filelock import FileLock, Timeout

from classifier import ClassifierError, Settings, lab
from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.learning import tuning
from newsdesk.learning.examples import desk_examples
from newsdesk.learning.languages import language_code
from newsdesk.learning.management.files import read_corpus
from newsdesk.learning.management.progress import stage_printer
from newsdesk.learning.plans import settings_of
from newsdesk.learning.study_reports import report_page, write_results

DEFAULTS = lab.Options()
OWN_OPTIONS = {"representations": {"categories", "runs"}, "tune": {"minutes"}}


def between(low: float, high: float, kind: type = int) -> Callable[[str], float]:
    def number(typed: str) -> float:
        if not low <= (value := kind(typed)) <= high:
            raise ArgumentTypeError(f"must be from {low} to {high}")
        return value

    return number


class Command(DeskCommand):
    help = "Study a labelled file, or the desk's decisions. Stop it with Ctrl-C; the same command resumes it."

    def add_arguments(self, parser: CommandParser) -> None:
        # Otherwise an option before FILE would make argparse decide that there is no file.
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
        add = parser.add_argument
        add("study", choices=lab.STUDIES, metavar="STUDY", help=", ".join(lab.STUDIES))
        add("file", nargs="?", type=Path, metavar="FILE", help="labelled articles; without it, the desk's decisions")
        add("--out", required=True, type=Path, metavar="DIR", help="the folder for report.html and results.csv")
        add("--folds", type=between(2, 50), metavar="N", help=f"folds of cross-validation ({DEFAULTS.folds})")
        add("--by-date", action="store_true", help="test on the newest fifth, instead of in folds")
        add("--categories", type=between(1, 1000), metavar="N", help=f"for representations ({DEFAULTS.categories})")
        add("--runs", type=between(1, 100), metavar="N", help=f"for representations ({DEFAULTS.runs})")
        add("--minutes", type=between(0.01, 1440, float), metavar="N", help=f"for tune ({DEFAULTS.minutes})")
        add("--seed", type=between(0, 2**32 - 1), metavar="N", help="for other folds and samples (0)")
        add("--language", help="the articles' language, such as de, if it is not the desk's")
        add("--blocklist", metavar="WORDS", help="words, split by commas, in place of the desk's blocklist")

    def handle(self, *, desk: Desk, study: str, file: Path | None, out: Path, **options: Any) -> None:
        given = {name: options[name] for name in vars(DEFAULTS) if options[name] is not None}
        used = OWN_OPTIONS.get(study, {"by_date" if options["by_date"] else "folds"}) | {"seed"}
        for name in (name for name, value in given.items() if value and name not in used):
            self.say(f"--{name.replace('_', '-')} does not apply to this run of {study}, and is ignored.")
        settings = _settings(desk, options["language"], options["blocklist"])
        corpus = read_corpus(file, self.say) if file else desk_examples(desk)
        if not any(example.categories for example in corpus.examples):
            raise Refusal("There is nothing to study yet: name a labelled file, import one, or review some articles.")
        out.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(out / ".lock", timeout=0):
                journal = lab.FileJournal(out / "progress.jsonl")
                bench = lab.Bench(
                    corpus.examples, corpus.categories, settings, lab.Options(**given), journal, stage_printer(self.say)
                )
                findings = lab.study(study)(bench)
                page = report_page(findings, bench, file.name if file else desk.name)
                (out / "report.html").write_text(page, "utf-8")
                with (out / "results.csv").open("w", encoding="utf-8", newline="") as stream:
                    write_results(findings, stream)
        except Timeout as busy:
            raise Refusal(f"Another study is being written to {out}.") from busy
        except ClassifierError as problem:
            raise Refusal(str(problem)) from problem
        except KeyboardInterrupt:
            self.say("Cancelled. Finished work is kept, and the same command resumes from it.")
            raise
        if bench.resumed:
            self.say(f"Resumed: {sum(bench.resumed):,.0f} s of work was already done.")
        self.say(f"Took {bench.seconds:,.0f} s. Wrote {out / 'report.html'} and {out / 'results.csv'}.")
        if findings.proposal and not file and settings.language == desk.language:
            tuning.finish(tuning.new_tuning(desk, bench.options.minutes, settings), findings, page)
            self.say("An admin can apply the result under Manage > Tuning.")
        self.stdout.write("\n".join(findings.conclusions))


def _settings(desk: Desk, language: str | None, blocklist: str | None) -> Settings:
    settings = settings_of(desk, language_code(language) if language else "")
    if blocklist is None:
        return settings
    return replace(settings, blocklist=tuple(filter(None, map(str.strip, blocklist.split(",")))))
