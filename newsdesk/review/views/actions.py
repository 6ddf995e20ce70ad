"""What each button on an article's page does. The script posts the same form as a browser without it."""

from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from newsdesk.articles.models import Article
from newsdesk.core.errors import Refusal
from newsdesk.review import deferring, tidying, twins
from newsdesk.review.choices import Choices
from newsdesk.review.decisions import ArticleChanged, Verdict, decide, is_repeat
from newsdesk.review.explaining import explain
from newsdesk.review.forms import NOTE_LENGTH, SheetForm, as_typed
from newsdesk.review.models import Method
from newsdesk.review.texts import changes, earlier_texts
from newsdesk.review.views.addresses import address
from newsdesk.review.views.rendering import Screen


class Press:
    """One press of a button."""

    def __init__(self, screen: Screen, article: Article) -> None:
        self.screen, self.article, self.editor = screen, article, screen.editor
        form = SheetForm.read(screen.request.POST)
        self.sent, self.choices = form.cleaned_data, form.choices
        self.rejects = False

    def answer(self) -> HttpResponse:
        actions: dict[str, Callable[[], HttpResponse]] = {
            "confirm": self.confirm,
            "confirm-none": lambda: self._decide(self.choices.ticked),
            "reject": lambda: self._decide((), rejected=True),
            "copy": self.copy,
            "skip": self.skip,
            "leave": self._leave,
            "ask-pass": self.ask_pass,
            "pass": self.pass_on,
            "tidy": self.tidy,
            "save-text": self.save_text,
            "cancel-text": lambda: self._stay(text=None),
            "texts": self.texts,
            "take-update": self.take_update,
            "keep-tidying": self.keep_tidying,
            "browse": lambda: self._stay(prompt="browse", categories=self.screen.tree.active),
        }
        try:
            return self.why() if self.sent["why"] else actions.get(self.sent["action"], self._stay)()
        except ArticleChanged:
            self.article = self.screen.article(self.article.pk)
            return self._show(409, prompt="conflict", rejects=self.rejects, seen_decision=self.sent["decision"])

    def confirm(self) -> HttpResponse:
        return self._decide(self.choices.ticked) if self.choices.ticked else self._stay(prompt="no-category")

    def copy(self) -> HttpResponse:
        theirs = twins.twin_decisions(self.article).filter(pk=self.sent["twin_decision"]).first()
        if not theirs:
            raise Refusal("The decision on the other story has changed, so nothing was copied.")
        keys = [node.key for node in twins.copyable(theirs, self.screen.tree)]
        # Should a colleague have been quicker, this is what stands against their decision.
        self.choices = Choices(keys)
        return self._decide(keys, rejected=theirs.rejected, method=Method.COPIED)

    def skip(self) -> HttpResponse:
        self._keep_text()
        deferring.skip(self.article, self.editor)
        return self._leave()

    def ask_pass(self) -> HttpResponse:
        colleagues = deferring.colleagues(self.screen.desk, self.editor)
        return self._stay(prompt="pass", colleagues=colleagues, note_length=NOTE_LENGTH)

    def pass_on(self) -> HttpResponse:
        colleague = deferring.colleagues(self.screen.desk, self.editor).filter(pk=self.sent["colleague"]).first()
        if not colleague:
            raise Refusal("Choose a colleague on this desk to pass the article to.")
        with transaction.atomic():
            self._keep_text()
            deferring.pass_on(self.article, self.editor, colleague, self.sent["note"])
        return self._leave()

    def tidy(self) -> HttpResponse:
        return self._stay(text=self._unsaved_text() or {"title": self.article.title, "body": self.article.body})

    def save_text(self) -> HttpResponse:
        standing = self.article.decisions.filter(is_current=True).values_list("pk", flat=True).first()
        # An unchanged text may be a save that was sent twice, so the version alone is no sign of a colleague.
        if not self._keep_text() and standing != self.sent["decision"]:
            raise ArticleChanged
        return self._show(text=None)

    def texts(self) -> HttpResponse:
        offered = tidying.offered_update(self.article)
        comparison = changes(self.article, offered) if offered else None
        return self._stay(prompt="texts", texts=earlier_texts(self.article), comparison=comparison)

    def take_update(self) -> HttpResponse:
        self._require_current()
        tidying.take_update(self.article, self.editor, self.sent["offered"])
        return self._show(text=None)

    def keep_tidying(self) -> HttpResponse:
        tidying.keep_tidying(self.article, self.sent["offered"])
        return self._stay()

    def why(self) -> HttpResponse:
        explanation = explain(self.article, self.screen.desk, self.sent["why"])
        return self._stay(prompt="why", explanation=explanation, asked_about=explanation.suggestion)

    def _decide(self, keys: Sequence[str], *, rejected: bool = False, method: Method = Method.SINGLE) -> HttpResponse:
        desk, sent, self.rejects = self.screen.desk, self.sent, rejected
        try:
            with transaction.atomic():
                seen = self.article.version if self._keep_text() else sent["version"]
                verdict = Verdict(self.article.pk, seen, keys, rejected, sent["suggestion_set"])
                decide(desk, verdict, self.editor, method)
        except ArticleChanged:
            if not is_repeat(desk, Verdict(self.article.pk, sent["version"], keys, rejected), self.editor):
                raise
        if sent["in_queue"]:
            return self._leave()
        messages.success(self.screen.request, "Saved.")
        return redirect(address("article", self.screen.filters, self.article.pk))

    def _unsaved_text(self) -> dict[str, str] | None:
        return {"title": self.sent["title"], "body": self.sent["body"]} if self.sent["tidying"] else None

    def _keep_text(self) -> bool:
        """Save what the editor has typed, and say whether it was anything new."""
        text = self._unsaved_text()
        if not text or (text["title"], text["body"]) == (as_typed(self.article.title), as_typed(self.article.body)):
            return False
        self._require_current()
        tidying.tidy(self.article, self.editor, **text)
        return True

    def _require_current(self) -> None:
        if self.sent["version"] != self.article.version:
            raise ArticleChanged

    def _stay(self, **context: Any) -> HttpResponse:
        # The page that goes back carries today's version, so the editor must first be told of any change.
        self._require_current()
        return self._show(**context)

    def _show(self, status: int = 200, **context: Any) -> HttpResponse:
        context = {"text": self._unsaved_text(), "in_queue": self.sent["in_queue"]} | context
        return self.screen.page(self.screen.sheet(self.article, self.choices, **context), self.article, status)

    def _leave(self) -> HttpResponse:
        if self.screen.request.htmx:
            return HttpResponse(status=204)
        return redirect(address("review", self.screen.filters))
