"""What has happened to an article, from the event log and its decisions."""

from dataclasses import dataclass
from datetime import datetime

from newsdesk.articles.models import Article
from newsdesk.core.models import Event
from newsdesk.review.models import Decision, Method
from newsdesk.taxonomy.tree import Tree

_HAPPENED = {
    "article.received": "Arrived",
    "article.revised": "The source sent a new version",
    "article.withdrawn": "The source withdrew it",
    "article.reinstated": "The source lifted its withdrawal",
    "article.released": "Its embargo ended",
}


@dataclass(frozen=True, slots=True)
class Entry:
    when: datetime
    sentence: str
    # Such as ("Dropped", "Fuels › Gas").
    details: tuple[tuple[str, str], ...] = ()
    undone: bool = False


def history_of(article: Article, tree: Tree) -> list[Entry]:
    """The latest entry first."""
    decisions = article.decisions.select_related("model_version").defer("model_version__settings")
    entries = [decision_entry(decision, tree) for decision in decisions]
    entries += filter(None, map(_event_entry, Event.objects.filter(article_id=article.pk)))
    return sorted(entries, key=lambda entry: entry.when)[::-1]


def decision_entry(decision: Decision, tree: Tree) -> Entry:
    chosen = [node.path for node in tree.labels(decision.categories)]
    suggested = [node.path for node in tree.labels(decision.suggested)]
    lists = {"Under": chosen}
    if decision.suggestion_set_id and decision.method != Method.AUTOMATIC:
        lists = {
            f"Suggested by {decision.model_version or 'keywords'}": suggested,
            "Accepted": [path for path in chosen if path in suggested],
            "Dropped": [path for path in suggested if path not in chosen],
            "Added": [path for path in chosen if path not in suggested],
        }
    if len(chosen) > 1:
        lists["Primary"] = chosen[:1]
    details = tuple((label, ", ".join(paths)) for label, paths in lists.items() if paths)
    return Entry(decision.created, _deed(decision), details, undone=bool(decision.voided))


def _deed(decision: Decision) -> str:
    deed = "rejected it as not for us" if decision.rejected else "filed it"
    if not (decision.rejected or decision.categories):
        deed += " under no category"
    match decision.method:
        case Method.AUTOMATIC:
            return "Filed automatically"
        case Method.IMPORTED:
            return f"An imported archive {deed}"
        case Method.SINGLE:
            return f"{decision.user_name} {deed}"
    return f"{decision.user_name} {deed}, {decision.get_method_display()}"


def _event_entry(event: Event) -> Entry | None:
    who, note = event.actor_name, event.data.get("note")
    match event.kind:
        case "article.passed":
            sentence = f"{who} took it back" if event.data["to"] == who else f"{who} passed it to {event.data['to']}"
        case "article.tidied":
            sentence = f"{who} tidied the text"
        case "article.revised" if who:
            sentence = f"{who} took the source’s new version"
        case "decision.undone":
            reopened = event.data.get("method") == Method.AUTOMATIC
            sentence = f"{who or 'An import'} {'reopened it' if reopened else 'undid a decision'}"
        case kind:
            sentence = _HAPPENED.get(kind, "")
    return Entry(event.created, sentence, (("Note", note),) if note else ()) if sentence else None
