"""The lab's studies on a corpus's training file, timed through the command.

    NEWSDESK_SHARED=../shared python -m benchmarks.lab [STUDY ...] [--corpus NAME] [options of `experiment`]

Targets on Reuters, with two cores: `features` within 20 minutes, and `representations` within 15.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.site import MANAGE


def main(studies: list[str], corpus: str, options: list[str]) -> None:
    archive = Path(os.environ["NEWSDESK_SHARED"]) / "corpora" / corpus / "train.jsonl"
    for study in studies:
        with tempfile.TemporaryDirectory() as folder:
            command = [*MANAGE, "experiment", study, str(archive), "--out", f"{folder}/out", *options]
            before = os.times()
            subprocess.run(command, env=os.environ | {"NEWSDESK_HOME": f"{folder}/home"}, check=True)
            after = os.times()
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        print(f"{study} on {corpus}: {after.elapsed - before.elapsed:.0f} s, and {cpu:.0f} s of CPU\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=["features", "representations"], metavar="STUDY")
    parser.add_argument("--corpus", default="reuters")
    arguments, others = parser.parse_known_args()
    main(arguments.studies, arguments.corpus, others)
