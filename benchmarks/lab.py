"""The lab's studies on a corpus's training file, timed through the command.

    NEWSDESK_SHARED=../shared python -m benchmarks.lab [STUDY ...] [--corpus NAME] [options of `experiment`]

Targets on Reuters, with two cores: `features` within 20 minutes, and `representations` within 15.
"""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.site import cost_of, embedded_in


def main(studies: list[str], corpus: str, options: list[str]) -> None:
    archive = Path(os.environ["NEWSDESK_SHARED"]) / "corpora" / corpus / "train.jsonl"
    for study in studies:
        with tempfile.TemporaryDirectory() as folder:
            cost = cost_of("experiment", study, archive, "--out", folder, *options, variables=embedded_in(Path(folder)))
        print(f"{study} on {corpus}: {cost}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=["features", "representations"], metavar="STUDY")
    parser.add_argument("--corpus", default="reuters")
    arguments, others = parser.parse_known_args()
    main(arguments.studies, arguments.corpus, others)
