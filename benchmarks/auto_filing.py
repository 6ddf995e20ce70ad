"""Replays a corpus's test file as the editor, and reports what auto-filing then files and how much of it is right.

    NEWSDESK_HOME=/an/empty/folder python -m benchmarks.auto_filing ../shared/corpora/reuters

The editor reviews the first articles singly, an admin turns auto-filing on, and the rest arrive a hundred at a time.
The editor goes on reviewing whatever is not filed, spot checks included. The model is not retrained meanwhile.
"""

import argparse
import io
import json
from pathlib import Path

from benchmarks.site import start_django


def replay(corpus: Path, level: float, reviewed_first: int) -> None:
    from newsdesk.core.desks import default_desk
    from newsdesk.core.models import User
    from newsdesk.exchange.imports.importing import import_file
    from newsdesk.learning.training import train_now
    from newsdesk.review import auto_filing
    from newsdesk.review.auto_filing_evidence import evidence_of
    from newsdesk.review.decisions import Verdict, decide_many
    from newsdesk.review.models import AutoFiling, Method
    from newsdesk.suggesting.models import SuggestionSet
    from newsdesk.suggesting.worker import suggest_next_batch
    from newsdesk.taxonomy.adding import add_paths
    from newsdesk.taxonomy.tree import tree_of

    desk, editor = default_desk(), User.objects.create_user("editor")
    with (corpus / "train.jsonl").open("rb") as archive:
        import_file(desk, archive, "train.jsonl")
    train_now(desk)
    lines = (corpus / "test.jsonl").read_bytes().splitlines(keepends=True)
    labels = {story["id"]: story["categories"] for story in map(json.loads, lines)}
    add_paths(desk, (path.split(" > ") for paths in labels.values() for path in paths))
    keys = {node.path: node.key for node in tree_of(desk).active}
    truth = {story: [keys[path] for path in paths] for story, paths in labels.items()}

    def arrive_and_review(part: list[bytes]) -> None:
        import_file(desk, io.BytesIO(b"".join(part)), "test.jsonl", for_review=True)
        while (stored := suggest_next_batch()) is not None:
            auto_filing.file_the_certain(stored)
        waiting = SuggestionSet.objects.filter(is_current=True, article__status="waiting")
        shown = waiting.values_list("article", "article__version", "article__external_id", "pk")
        verdicts = [Verdict(pk, version, truth[story], suggestion_set_id=seen) for pk, version, story, seen in shown]
        decide_many(desk, verdicts, editor, Method.SINGLE)

    arrive_and_review(lines[:reviewed_first])
    print(f"After {reviewed_first:,} decisions the admin is offered: {evidence_of(desk).offer(level)}")
    auto_filing.turn_on(desk, level, editor)
    for start in range(reviewed_first, len(lines), 100):
        arrive_and_review(lines[start : start + 100])

    filed = desk.decisions.filter(method=Method.AUTOMATIC).values_list("article__external_id", "categories")
    right, later = sum(set(chosen) == set(truth[story]) for story, chosen in filed), len(lines) - reviewed_first
    print(f"Of the next {later:,}, {len(filed):,} were filed ({len(filed) / later:.1%}),")
    print(f"and {right:,} of those were exactly right ({right / len(filed):.1%}).")
    print(f"{desk.spot_checks.count()} more went to the editor as spot checks. {AutoFiling.objects.get().pause_reason}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--level", type=float, default=0.98)
    parser.add_argument("--reviewed-first", type=int, default=1000)
    arguments = parser.parse_args()
    start_django()
    replay(arguments.corpus, arguments.level, arguments.reviewed_first)
