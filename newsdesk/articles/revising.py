"""What a later delivery does to an article that is already stored."""

from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from newsdesk.articles.arrivals import Arrival
from newsdesk.articles.likeness import Wording
from newsdesk.articles.models import Article, Revision, Source, Status
from newsdesk.articles.pending import request_suggestions

Changes = dict[str, Any]

_NOT_COPIED_BACK = (
    *("status", "status_before_withdrawal", "claimed_by_id", "claimed_until"),
    *("embargoed_until", "awaits_release"),
)


def changes_for(article: Article, arrival: Arrival, source: Source | None, *, seen_before: bool) -> Changes:
    """The article's fields that this version changes, with their new values."""
    item = arrival.item
    if arrival.is_older_than(article):
        return {}
    is_newer = arrival.is_newer_than(article)
    wanted = _details(article, arrival, source, overrule=is_newer or not seen_before)
    if item.withdrawn:
        # A notice's own words, such as "Kill this story", are not a version of the story.
        wanted = {name: value for name, value in wanted.items() if name in ("wire_version", "updated")}
        if article.status != Status.WITHDRAWN:
            wanted |= _withdrawal(article)
    else:
        # Only a provably later version lifts a withdrawal: the first one may well be delivered again.
        if article.status == Status.WITHDRAWN and is_newer:
            wanted |= _reinstatement(article)
        if not seen_before or (is_newer and not article.tidied and arrival.content_hash != article.content_hash):
            wanted |= _text(article, arrival, wanted.get("status", article.status))
    return {name: value for name, value in wanted.items() if getattr(article, name) != value}


def keep_text(article: Article) -> None:
    """Keep the text that is about to be replaced."""
    if article.title or article.body:
        Revision.objects.create(
            article=article,
            wire_version=article.wire_version,
            content_hash=article.content_hash,
            title=article.title,
            body=article.body,
        )


def keep_unshown(article: Article, arrival: Arrival, *, offered: bool) -> None:
    """Keep a text that came too late to be shown, or that an editor must first agree to."""
    if offered:
        article.revisions.filter(offered=True).update(offered=False)
    Revision.objects.create(
        article=article,
        offered=offered,
        wire_version=arrival.item.wire_version,
        content_hash=arrival.content_hash,
        title=arrival.item.title,
        body=arrival.item.body,
    )


def revert(article: Article, before: Mapping[str, Any]) -> list[str]:
    """Give the article back what a delivery changed, and name what that amounts to. An embargo always stands."""
    changes = {name: value for name, value in before.items() if name not in _NOT_COPIED_BACK}
    happened = []
    if "content_hash" in before:
        article.revisions.filter(content_hash=before["content_hash"], editor_name="").delete()
        happened.append("revised")
    if "status" in before and (before["status"] == Status.WITHDRAWN) != (article.status == Status.WITHDRAWN):
        changes |= _reinstatement(article) if article.status == Status.WITHDRAWN else _withdrawal(article)
        happened.append("withdrawn" if changes["status"] == Status.WITHDRAWN else "reinstated")
    Article.objects.filter(pk=article.pk).update(**changes, version=article.version + bool(happened))
    if happened and changes.get("status", article.status) == Status.WAITING:
        request_suggestions([article.pk])
    return happened


def _withdrawal(article: Article) -> Changes:
    unclaimed = {"claimed_by_id": None, "claimed_until": None}
    return {"status": Status.WITHDRAWN, "status_before_withdrawal": article.status, **unclaimed}


def _reinstatement(article: Article) -> Changes:
    return {"status": article.status_before_withdrawal or Status.WAITING, "status_before_withdrawal": ""}


def _details(article: Article, arrival: Arrival, source: Source | None, *, overrule: bool) -> Changes:
    item = arrival.item
    given = {
        "url": item.url,
        "source_id": source and source.pk,
        "published": item.published,
        "updated": item.updated,
        "wire_version": item.wire_version,
        "hints": list(item.hints),
    }
    details: Changes = {
        name: value
        for name, value in given.items()
        if value not in (None, "", []) and (overrule or getattr(article, name) in (None, "", []))
    }
    if "published" in details:
        details["dated"] = item.published
    if overrule:
        details["urgent"] = item.urgent
    if item.embargoed_until and (
        overrule or not article.embargoed_until or item.embargoed_until > article.embargoed_until
    ):
        details["embargoed_until"] = item.embargoed_until
        details["awaits_release"] = article.awaits_release or item.embargoed_until > timezone.now()
    elif item.states_embargo and not item.embargoed_until and article.is_embargoed and arrival.is_newer_than(article):
        # Ending it now, rather than erasing it, lets the release be announced like any other.
        details["embargoed_until"] = timezone.now()
    return details


def _text(article: Article, arrival: Arrival, status: str) -> Changes:
    if article.tidied:
        return {}
    changes: Changes = {"title": arrival.item.title, "body": arrival.item.body, "content_hash": arrival.content_hash}
    is_decided = (article.status_before_withdrawal if status == Status.WITHDRAWN else status) not in (
        "",
        Status.WAITING,
    )
    if is_decided and arrival.wording.differs_much(Wording(article.title, article.body)):
        changes["changed_since_decision"] = True
    return changes
