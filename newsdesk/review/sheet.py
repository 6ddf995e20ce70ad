"""Everything that an editor sees of one article."""

from contextlib import suppress
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Subquery

from newsdesk.articles.models import Article, Revision, Status, SuggestionRequest
from newsdesk.core.models import Desk, User
from newsdesk.review import deferring
from newsdesk.review.auto_filing import is_spot_check
from newsdesk.review.choices import Choices, Option, options_for, suggested_choices
from newsdesk.review.history import Entry, history_of
from newsdesk.review.marking import MarkedText, marked
from newsdesk.review.models import Decision, Deferral, Method
from newsdesk.review.tidying import offered_update
from newsdesk.review.twins import Twin, twin_decisions, twin_of
from newsdesk.suggesting.models import SuggestionSet
from newsdesk.suggesting.shown import ShownSet, ShownSuggestion, show_current
from newsdesk.taxonomy import matching
from newsdesk.taxonomy.tree import Node, Tree

MOST_HINTS = 12


@dataclass(frozen=True, slots=True)
class Sheet:
    article: Article
    text: MarkedText
    shown: ShownSet | None
    awaits_suggestions: bool
    options: list[Option]
    # The source's own tags, each with the category that it names, if any.
    hints: list[tuple[str, Node | None]]
    decision: Decision | None
    filed_under: list[Node]
    spot_check: bool
    twin: Twin | None
    passed: Deferral | None
    offered: Revision | None
    has_other_texts: bool
    history: list[Entry]

    @property
    def waits(self) -> bool:
        return self.article.status == Status.WAITING

    @property
    def link(self) -> str:
        return self.article.url if self.article.url.lower().startswith(("http://", "https://")) else ""

    @property
    def ticked(self) -> list[Node]:
        return [option.category for option in self.options if option.ticked]

    @property
    def leading(self) -> list[Option]:
        return [option for option in self.options if not option.is_runner_up]

    @property
    def best_guess(self) -> Option | None:
        return next((option for option in self.leading if option.suggestion and option.suggestion.best_guess), None)

    @property
    def runners_up(self) -> list[Option]:
        return [option for option in self.options if option.is_runner_up]


def sheet_for(
    article: Article,
    desk: Desk,
    editor: User,
    tree: Tree,
    choices: Choices | None = None,
    asked_about: ShownSuggestion | None = None,
) -> Sheet:
    """Without `choices`, what was decided is ticked, or else what is suggested."""
    shown, spot_check = show_current(article, tree), is_spot_check(article)
    latest = article.decisions.order_by("is_current", "pk").last()
    decision = latest if latest and latest.is_current else None
    waits = article.status == Status.WAITING
    if choices is None:
        choices = _remembered(latest, editor) or (Choices() if spot_check else suggested_choices(shown))
    passes = deferring.passes().filter(article=article)
    return Sheet(
        article=article,
        text=marked(article, _words_to_mark(shown, asked_about), desk.language),
        shown=shown,
        awaits_suggestions=not shown and SuggestionRequest.objects.filter(article=article).exists(),
        options=options_for(shown, choices, tree),
        hints=[(hint, _category_named(hint, tree)) for hint in article.hints[:MOST_HINTS]],
        decision=decision,
        filed_under=tree.labels(decision.categories) if decision else [],
        spot_check=spot_check,
        twin=twin_of(article, tree),
        passed=passes.select_related("editor", "colleague").last() if waits else None,
        offered=offered_update(article),
        has_other_texts=article.revisions.exists(),
        history=history_of(article, tree),
    )


def stamp_of(article: Article, desk: Desk) -> str:
    """Changes whenever the article's sheet would, so that an open page can ask cheaply whether it is current."""
    this = OuterRef("pk")
    parts = Article.objects.filter(pk=article.pk).values_list(
        Subquery(SuggestionSet.objects.filter(article=this, is_current=True).values("pk")),
        Exists(SuggestionRequest.objects.filter(article=this)),
        Subquery(Revision.objects.filter(article=this, offered=True).order_by("-pk").values("pk")[:1]),
        Subquery(twin_decisions(article).reverse().values("pk")[:1]),
    )
    set_id, requested, *others = parts.get()
    return ":".join(
        map(str, [article.pk, article.version, article.status, desk.tree_stamp, set_id or requested, *others])
    )


def _remembered(latest: Decision | None, editor: User) -> Choices | None:
    """After an undo the editor gets their own choices back, to mend the one slip."""
    if latest and latest.is_current:
        return Choices(latest.categories)
    if latest and latest.user_id == editor.pk and latest.method == Method.SINGLE and not latest.rejected:
        return Choices(latest.categories)
    return None


def _words_to_mark(shown: ShownSet | None, asked_about: ShownSuggestion | None) -> dict[str, tuple[str, ...]]:
    explained = [*shown.suggestions, *shown.alternatives] if shown else []
    words = {}
    for made in filter(None, [*explained, asked_about]):
        words[f"rule-{made.category.key}"] = made.rule.words
        words[f"wording-{made.category.key}"] = made.words
    return words


def _category_named(hint: str, tree: Tree) -> Node | None:
    with suppress(matching.AmbiguousCategory):
        if (node := matching.find(tree, hint)) and not node.retired:
            return node
    return None
