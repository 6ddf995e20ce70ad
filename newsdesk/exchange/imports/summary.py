"""What an import did, in words."""

from collections.abc import Mapping

from newsdesk.core.wording import counted
from newsdesk.exchange.models import Import

_OUTCOMES = {
    "revised": "revised",
    "withdrawn": "withdrawn",
    "unchanged": "already here",
    "filed": "filed as the file says",
}


def summary(run: Import) -> str:
    parts = [counted(run.counts.get("added", 0), "article") + " added"]
    parts += [f"{count:,} {words}" for name, words in _OUTCOMES.items() if (count := run.counts.get(name))]
    if rejected := run.counts.get("rejected"):
        parts.append(counted(rejected, "row") + " rejected")
    if run.created_categories:
        parts.append(counted(len(run.created_categories), "category") + " created")
    return ", ".join(parts) + "." + (f" Skipped: {listed(run.skipped)}." if run.skipped else "")


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(counted(count, noun) for noun, count in counts.items())
