"""Filing the most certain articles without an editor, for as long as a random sample bears it out."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from newsdesk.articles.models import Article, Status
from newsdesk.core import events
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.review import auto_filing_evidence as evidence
from newsdesk.review.decisions import Verdict, decide_many
from newsdesk.review.models import AutoFiling, Method, SpotCheck
from newsdesk.suggesting.models import SuggestionSet
from newsdesk.suggesting.versions import suggest_again
from newsdesk.taxonomy.tree import tree_of

SAMPLE_SHARE = 0.05
# The short window catches a sudden fault, and the long one a slow drift.
SAMPLE_WINDOWS = (30, 300)


@dataclass(frozen=True, slots=True)
class Sample:
    judged: int
    wrong: int

    @property
    def right(self) -> int:
        return self.judged - self.wrong

    def falls_short_of(self, level: float) -> bool:
        """Whether this many misses would be unlikely if the level held. One miss alone never is."""
        chance = sum(
            math.comb(self.judged, misses) * (1 - level) ** misses * level ** (self.judged - misses)
            for misses in range(self.wrong, self.judged + 1)
        )
        return self.wrong > 1 and chance < 1 - evidence.CONFIDENCE


@transaction.atomic
def turn_on(desk: Desk, level: float, admin: User) -> None:
    offer = evidence.evidence_of(desk).offer(level)
    if offer is None:
        raise Refusal(f"Editors' decisions do not yet show that any share can be filed {level:.0%} exactly right.")
    AutoFiling(desk=desk, level=level, certainty=offer.certainty).save()
    suggest_again(desk)
    events.append([events.event(desk.pk, "auto_filing.started", actor=admin, level=level)])


@transaction.atomic
def turn_off(desk: Desk, admin: User) -> None:
    AutoFiling.objects.filter(desk=desk).delete()
    events.append([events.event(desk.pk, "auto_filing.stopped", actor=admin)])


def is_spot_check(article: Article) -> bool:
    return article.status == Status.WAITING and SpotCheck.objects.filter(article=article).exists()


def file_the_certain(sets: Sequence[SuggestionSet]) -> None:
    """File those of these fresh suggestions that are certain enough, on each desk that has turned this on."""
    desk_ids = {stored.article.desk_id for stored in sets}
    for policy in AutoFiling.objects.filter(desk_id__in=desk_ids, pause_reason="").select_related("desk"):
        if not pause_if_short(policy):
            _file(policy, [stored for stored in sets if stored.article.desk_id == policy.desk_id])


def sample_of(policy: AutoFiling, latest: int = SAMPLE_WINDOWS[-1]) -> Sample:
    checks = policy.desk.spot_checks.filter(created__gte=policy.started)
    decided = evidence.single_decisions(policy.desk).filter(
        article__in=checks.values("pk"), created__gte=policy.started
    )
    corrections = list(decided.order_by("-pk").values_list("corrections", flat=True)[:latest])
    return Sample(len(corrections), sum(map(bool, corrections)))


def pause_if_short(policy: AutoFiling) -> bool:
    for sample in (sample_of(policy, window) for window in SAMPLE_WINDOWS):
        if sample.falls_short_of(policy.level):
            reason = f"Editors changed {sample.wrong} of the last {sample.judged} spot checks."
            AutoFiling.objects.filter(pk=policy.pk, started=policy.started).update(pause_reason=reason)
            return True
    return False


@transaction.atomic
def _file(policy: AutoFiling, sets: Sequence[SuggestionSet]) -> None:
    seen_versions = {stored.pk: stored.article.version for stored in sets}
    # What a person has touched, or has in hand, stays with people.
    certain = (
        SuggestionSet.objects.filter(evidence.fileable())
        .filter(pk__in=seen_versions, certainty__gte=policy.certainty)
        .filter(article__decisions=None, article__deferrals=None, article__spot_check=None, article__tidied=False)
        .exclude(article__claimed_until__gt=timezone.now())
        .defer("alternatives")
        .prefetch_related("suggestions")
    )
    keys = {stored.article_id: stored.article.key for stored in sets}
    choosable = {node.key for node in tree_of(policy.desk).active}
    verdicts, checks = [], []
    for stored in certain:
        categories = [suggestion.category_id for suggestion in stored.suggestions.all()]
        if _is_sampled(keys[stored.article_id]):
            checks.append(SpotCheck(article_id=stored.article_id, desk=policy.desk))
        elif choosable.issuperset(categories):
            verdicts.append(
                Verdict(stored.article_id, seen_versions[stored.pk], categories, suggestion_set_id=stored.pk)
            )
    SpotCheck.objects.bulk_create(checks, ignore_conflicts=True)
    decide_many(policy.desk, verdicts, None, Method.AUTOMATIC)


def _is_sampled(article_key: str) -> bool:
    return int.from_bytes(hashlib.blake2b(article_key.encode(), digest_size=4).digest()) < SAMPLE_SHARE * 2**32
