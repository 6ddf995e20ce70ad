"""A decision that arrives through the API, where there is no screen to show what is being replaced."""

from newsdesk.api.records import category_named
from newsdesk.api.schemas import DecisionIn
from newsdesk.api.tokens import Caller
from newsdesk.articles.models import Article, Status
from newsdesk.core.errors import Refusal
from newsdesk.review.decisions import ArticleChanged, Verdict, decide
from newsdesk.review.models import Method
from newsdesk.taxonomy.tree import tree_of


class Conflict(Refusal):
    """The request is well formed, but the desk is in no state for it."""


def record_decision(caller: Caller, article: Article, wanted: DecisionIn) -> None:
    """Sending the decision that already stands changes nothing, so a request can be repeated safely."""
    if wanted.rejected == bool(wanted.categories) and (wanted.rejected or wanted.categories is None):
        raise Refusal("Send either `categories` or `rejected`.")
    if article.status == Status.WITHDRAWN:
        raise Conflict("The article has been withdrawn, so it cannot be decided.")
    tree = tree_of(caller.desk)
    chosen = tree.labels(category_named(tree, name).key for name in wanted.categories or ())
    current = article.decisions.filter(is_current=True).first()
    held = tree.labels(current.categories) if current else []
    if current and current.method != Method.AUTOMATIC:
        if (current.rejected, held) == (wanted.rejected, chosen) and not article.changed_since_decision:
            return
        if wanted.article_version is None:
            raise Conflict("Someone has decided about this article. To replace that, send its `article_version`.")
    if retired := [node for node in chosen if node.retired and node not in held]:
        raise Refusal(f"The category “{retired[0].path}” is retired.")
    seen_version = article.version if wanted.article_version is None else wanted.article_version
    verdict = Verdict(article.pk, seen_version, [node.key for node in chosen], wanted.rejected)
    try:
        decide(caller.desk, verdict, caller.token.user)
    except ArticleChanged as changed:
        raise Conflict("The article has changed since that `article_version`, so nothing was saved.") from changed
