"""How well each category is suggested, by the live model's cross-validated estimate."""

from dataclasses import dataclass

from django.db.models import QuerySet

from classifier import Tally
from newsdesk.core.models import Desk
from newsdesk.learning.models import CategoryReport
from newsdesk.learning.results import merged
from newsdesk.taxonomy.tree import tree_of

FEW_EXAMPLES = 10
# Beyond about this many, more examples help less than a clearer category does.
PLENTY_OF_EXAMPLES = 100
GOOD, FAIR = 0.8, 0.6


@dataclass(frozen=True, slots=True)
class Quality(Tally):
    @property
    def label(self) -> str:
        if self.examples < FEW_EXAMPLES:
            return "Few examples"
        return "Good" if self.f1 >= GOOD else "Fair" if self.f1 >= FAIR else "Weak"

    @property
    def tone(self) -> str:
        """The class of its badge."""
        return {"Good": "success", "Fair": "warning", "Weak": "error"}.get(self.label, "")

    @property
    def needs_examples(self) -> bool:
        return self.examples < FEW_EXAMPLES or (self.f1 < GOOD and self.examples < PLENTY_OF_EXAMPLES)


def quality_of(desk: Desk) -> dict[str, Quality]:
    """By today's keys, in one small query. A category that the live model has no examples of has no entry."""
    tallies = merged(live_reports(desk).values_list("category_key", "right", "wrong", "missed"), tree_of(desk))
    return {key: Quality(tally.right, tally.wrong, tally.missed) for key, tally in tallies.items()}


def learned_keys(desk: Desk) -> set[str]:
    """As they were when the live version was trained."""
    return set(live_reports(desk).values_list("category_key", flat=True))


def live_reports(desk: Desk) -> QuerySet[CategoryReport]:
    return CategoryReport.objects.filter(version__desk=desk, version__is_live=True)
