import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsdesk.core.commands import DeskCommand
from newsdesk.core.models import Desk
from newsdesk.learning import evaluating
from newsdesk.learning.evaluating import Scorecard
from newsdesk.learning.examples import desk_examples
from newsdesk.learning.management.files import read_corpus, read_labelled
from newsdesk.learning.management.progress import stage_printer

DEFAULT_FOLDS = 5


class Command(DeskCommand):
    help = "Score the live model on a labelled file or, without one, cross-validate on the desk's decisions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, nargs="?")
        split = parser.add_mutually_exclusive_group()
        split.add_argument("--folds", type=int, metavar="N", help="cross-validate in N folds, on FILE if it is given")
        split.add_argument("--by-date", action="store_true", help="train on the older articles and test on the newest")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print one JSON object")

    def handle(
        self, *, desk: Desk, file: Path | None, folds: int | None, by_date: bool, as_json: bool, **options: Any
    ) -> None:
        if file and folds is None and not by_date:
            card = evaluating.score_live_model(desk, read_labelled(file, self.say))
        else:
            corpus = read_corpus(file, self.say) if file else desk_examples(desk)
            folds = DEFAULT_FOLDS if folds is None else folds
            card = evaluating.cross_validate(desk, corpus, folds, by_date, stage_printer(self.say))
        for caveat in card.caveats:
            self.say(caveat)
        self.stdout.write(json.dumps(_as_record(card)) if as_json else _as_text(card))


def _as_record(card: Scorecard) -> dict[str, Any]:
    categories = [
        {"category": name, **asdict(tally), "precision": tally.precision, "recall": tally.recall, "f1": tally.f1}
        for name, tally in card.categories
    ]
    assessment = card.assessment
    return {
        "method": card.method,
        "articles": assessment.evaluation.articles,
        **assessment.evaluation.measures,
        "archive": asdict(assessment.archive),
        "nodes_per_tree": assessment.sizes.nodes_per_tree,
        "inputs_per_tree": assessment.sizes.inputs_per_tree,
        "categories": categories,
    }


def _as_text(card: Scorecard) -> str:
    from classifier.evaluation import MEASURES

    evaluation, archive, sizes = card.assessment.evaluation, card.assessment.archive, card.assessment.sizes
    figures = {label: f"{evaluation.measures[name]:.4f}" for name, label in MEASURES.items()} | {
        "Label cardinality": f"{archive.cardinality:.4f}",
        "Label density": f"{archive.density:.4f}",
        "Distinct label sets": f"{archive.distinct_sets:,}",
        "Nodes in a tree": f"{sizes.nodes_per_tree:.1f}",
        "Inputs of a tree": f"{sizes.inputs_per_tree:.1f}",
    }
    # The measures come last, where a long table does not push them off the screen.
    lines = ["Articles  Precision  Recall     F1  Category"]
    lines += [
        f"{tally.examples:8,}  {tally.precision:9.3f}  {tally.recall:6.3f}  {tally.f1:5.3f}  {name}"
        for name, tally in card.categories
    ]
    lines += ["", f"{card.method}, on {evaluation.articles:,} articles:"]
    return "\n".join(lines + [f"{label:22}{value:>8}" for label, value in figures.items()])
