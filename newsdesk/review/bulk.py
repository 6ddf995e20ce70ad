"""Deciding many listed articles in one go."""

import uuid
from collections.abc import Collection
from dataclasses import dataclass

from newsdesk.articles.models import Article, Status
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.review.decisions import Verdict, decide_many
from newsdesk.review.models import Method
from newsdesk.review.rows import Row, rows_for
from newsdesk.taxonomy.tree import tree_of

_CHANGED = "changed after the list was shown"


@dataclass(frozen=True, slots=True)
class BulkResult:
    decided: int
    # Why the others were left alone, each reason once.
    reasons: tuple[str, ...]


def decide_listed(desk: Desk, editor: User, tokens: Collection[str], *, rejected: bool) -> BulkResult:
    """Confirm the suggestions of, or reject, each article that is still as its `Row.token` says that it was listed."""
    try:
        listed = [int(token.partition(":")[0]) for token in tokens]
    except ValueError:
        raise Refusal("The selection could not be read, so nothing was saved.") from None
    own = [pk for pk, desk_id in _desks_of(listed) if desk_id == desk.pk]
    rows = rows_for(own, tree_of(desk), editor)
    obstacles = {row.article.pk: _obstacle(row, tokens, rejected) for row in rows}
    verdicts = [_verdict(row, rejected) for row in rows if not obstacles[row.article.pk]]
    made = decide_many(desk, verdicts, editor, Method.BULK, uuid.uuid4()) if verdicts else []
    reasons = [*obstacles.values(), _CHANGED if len(made) < len(verdicts) else ""]
    return BulkResult(len(made), tuple(dict.fromkeys(filter(None, reasons))))


def _desks_of(article_ids: list[int]) -> list[tuple[int, int]]:
    return list(Article.objects.filter(pk__in=[pk for pk in article_ids if 0 < pk < 2**63]).values_list("pk", "desk"))


def _obstacle(row: Row, tokens: Collection[str], rejected: bool) -> str:
    if row.article.status != Status.WAITING:
        return f"already {row.article.get_status_display().lower()}"
    if row.token not in tokens:
        return _CHANGED
    if row.colleague:
        return "with a colleague"
    if row.spot_check:
        return "a spot check"
    return "" if rejected or row.categories else "no category suggested"


def _verdict(row: Row, rejected: bool) -> Verdict:
    keys = [node.key for node in row.categories]
    return Verdict(row.article.pk, row.article.version, keys, rejected, row.suggestion_set_id)
