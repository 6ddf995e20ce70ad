"""What editors' decisions say about how far the model can be left alone."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from statistics import NormalDist

from django.db.models import Exists, OuterRef, Q, QuerySet

from newsdesk.core.models import Desk
from newsdesk.review.models import Decision, Method
from newsdesk.suggesting.models import Suggestion, SuggestionSet

LEVELS = (0.9, 0.95, 0.98, 0.99)
RECENT = 5000
CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf(CONFIDENCE)


@dataclass(frozen=True, slots=True)
class Offer:
    """What filing automatically from `certainty` upwards would have done lately."""

    certainty: float
    judged: int
    right: int
    share_of_articles: float

    @property
    def share_right(self) -> float:
        return self.right / self.judged

    @property
    def lower_bound(self) -> float:
        return lower_bound(self.right, self.judged)


@dataclass(frozen=True, slots=True)
class Evidence:
    # The certainty of each judged set and whether it was exactly right, the most certain first.
    outcomes: list[tuple[float, bool]]
    # The certainties of recent articles, rising; below zero for one that is never auto-filed.
    recent: list[float]

    def offer(self, level: float) -> Offer | None:
        """The most that can be filed while the confidence bound stays at or above the level."""
        best, right = None, 0
        for judged, (certainty, was_right) in enumerate(self.outcomes, 1):
            right += was_right
            is_last_of_its_certainty = judged == len(self.outcomes) or self.outcomes[judged][0] < certainty
            if is_last_of_its_certainty and lower_bound(right, judged) >= level:
                best = certainty, judged, right
        if not best:
            return None
        return Offer(*best, share_of_articles=1 - bisect_left(self.recent, best[0]) / len(self.recent))


def evidence_of(desk: Desk) -> Evidence:
    judged = single_decisions(desk).filter(
        Exists(SuggestionSet.objects.filter(fileable(), pk=OuterRef("suggestion_set")))
    )
    rows = judged.order_by("-created").values_list("suggestion_set__certainty", "corrections")[:RECENT]
    # Counted on arrivals, since editors see few of the certain articles once auto-filing is on.
    arrivals = SuggestionSet.objects.filter(article__desk=desk, is_current=True, model_version__isnull=False)
    recent = arrivals.annotate(ok=fileable()).order_by("-pk")[:RECENT]
    return Evidence(
        outcomes=sorted(((certainty, corrections == 0) for certainty, corrections in rows), reverse=True),
        recent=sorted(certainty if ok else -1 for certainty, ok in recent.values_list("certainty", "ok")) or [-1],
    )


def single_decisions(desk: Desk) -> QuerySet[Decision]:
    """Where an editor looked at one article's suggestions. A bulk or copied decision is no test of them."""
    return desk.decisions.filter(method=Method.SINGLE, is_current=True, corrections__isnull=False)


def fileable() -> Q:
    """Sets that the model stands behind: learned, more than a guess, and with no doubt that the article belongs."""
    suggestions = Suggestion.objects.filter(suggestion_set=OuterRef("pk"))
    doubtful = suggestions.exclude(best_guess=False, by_keywords=False)
    return Q(Exists(suggestions), ~Exists(doubtful), off_topic__isnull=True)


def lower_bound(right: int, judged: int) -> float:
    """Wilson's one-sided score bound on the share that is right."""
    spread = _Z * math.sqrt(right * (judged - right) / judged + _Z**2 / 4)
    return (right + _Z**2 / 2 - spread) / (judged + _Z**2)


def fewest_decisions_for(level: float) -> int:
    """How many decisions it takes to show this level, if every one of them is right."""
    return math.ceil(_Z**2 * level / (1 - level))
