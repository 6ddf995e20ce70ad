from dataclasses import replace

import pytest

from classifier.lab import Bench, FileJournal, Options, study
from tests.lab.archives import TREE, archive, figures, no_clue

EXAMPLES = archive(no_clue, 45)


def run(journal, examples=EXAMPLES, folds=2, **more):
    bench = Bench(examples, TREE, options=Options(folds=folds), journal=journal, **more)
    return figures(study("title-weight")(bench)), len(bench.resumed)


def test_a_cancelled_study_resumes_to_the_same_result_even_after_a_torn_write(tmp_path):
    def cancel_half_way(share, message):
        if share >= 0.5:
            raise KeyboardInterrupt

    path = tmp_path / "progress.jsonl"
    with pytest.raises(KeyboardInterrupt):
        run(FileJournal(path), progress=cancel_half_way)
    path.write_bytes(path.read_bytes()[:-9])

    assert run(FileJournal(path)) == (run({})[0], 6)
    assert run(FileJournal(path))[1] == 14


def test_work_on_other_articles_or_folds_is_not_reused():
    journal = {}
    run(journal)

    assert run(journal, [replace(EXAMPLES[0], categories=frozenset(["wind"])), *EXAMPLES[1:]])[1] == 0
    assert run(journal, folds=3)[1] == 0
