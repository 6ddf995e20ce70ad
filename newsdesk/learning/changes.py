"""Whether a desk has anything new to learn."""

import hashlib

from django.db.models import Count, Sum

from newsdesk.articles.models import Status
from newsdesk.core.models import Desk
from newsdesk.learning.examples import peoples_decisions
from newsdesk.learning.models import Report
from newsdesk.learning.plans import settings_of
from newsdesk.review.models import RuledOut
from newsdesk.taxonomy.tree import tree_of


def latest_report(desk: Desk) -> Report | None:
    return Report.objects.filter(version__desk=desk, version__damage="").order_by("-pk").first()


def count_new_decisions(desk: Desk, at_most: int) -> int:
    report = latest_report(desk)
    return peoples_decisions(desk).filter(pk__gt=report.last_decision_id if report else 0)[:at_most].count()


def fingerprint(desk: Desk) -> str:
    """Changes with the decisions, the shape of the tree and the settings."""
    decisions = peoples_decisions(desk).aggregate(Count("pk"), Sum("pk"))
    withdrawn = desk.articles.filter(status=Status.WITHDRAWN).exclude(status_before_withdrawal=Status.WAITING).count()
    tree = sorted((node.key, node.parent_key, node.merged_into, node.retired) for node in tree_of(desk).nodes.values())
    ruled_out = RuledOut.objects.filter(category__desk=desk).aggregate(Count("pk"), Sum("pk"))
    state = (decisions, withdrawn, ruled_out, tree, settings_of(desk))
    return hashlib.blake2b(repr(state).encode(), digest_size=16).hexdigest()


def has_examples(desk: Desk) -> bool:
    return desk.articles.filter(status=Status.REVIEWED, filings__isnull=False).exists()


def has_changes(desk: Desk) -> bool:
    if not has_examples(desk):
        return False
    report = latest_report(desk)
    return report is None or report.fingerprint != fingerprint(desk)
