"""What an open review page asks every few seconds, and each time that it moves on."""

from django import forms
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from newsdesk.articles.models import Article, Status
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.review import claims
from newsdesk.review.sheet import stamp_of
from newsdesk.review.views.rendering import Screen


class PulseForm(forms.Form):
    # The article on the screen. With none, the page wants the next in the queue.
    article = forms.IntegerField(required=False)
    version = forms.IntegerField(required=False)
    stamp = forms.CharField(required=False)
    ahead_stamp = forms.CharField(required=False)
    # The page has only just moved to the article that it had loaded ahead, so another may still take its place.
    moved = forms.BooleanField(required=False)
    # Nobody has touched the page for minutes, so its claims are left to run out.
    idle = forms.BooleanField(required=False)


@Access.EDITORS
@require_POST
def pulse(request: DeskRequest) -> HttpResponse:
    """Renews the claims. Answers with the bar, and with the open and the next sheet where the page's are outdated."""
    screen, form = Screen(request), PulseForm(request.POST)
    if not form.is_valid():
        raise Refusal("The page sent something that could not be read; please reload it.")
    page = form.cleaned_data
    article = _on_screen(screen, page["article"], moved=page["moved"], idle=page["idle"])
    if article is None:
        return JsonResponse({"bar": screen.bar(None), "sheet": screen.empty_sheet(), "ahead": None})
    # A new text or a colleague's decision is announced, and never slipped in under the editor's eyes.
    changed = article.pk == page["article"] and article.version != page["version"] and not page["moved"]
    answer: dict[str, str | None] = {"bar": screen.bar(article, changed=changed)}
    if not changed and stamp_of(article, screen.desk) != page["stamp"]:
        answer["sheet"] = screen.sheet(article, messages=())
    holds_queue = article.status == Status.WAITING and not page["idle"]
    ahead_id = screen.queue.reserve_next(after=article.pk) if holds_queue else None
    if ahead_id is None:
        answer["ahead"] = None
    elif stamp_of(ahead := screen.article(ahead_id), screen.desk) != page["ahead_stamp"]:
        answer["ahead"] = screen.sheet(ahead, messages=())
    return JsonResponse(answer)


def _on_screen(screen: Screen, article_id: int | None, *, moved: bool, idle: bool) -> Article | None:
    if article_id and not screen.desk.articles.filter(pk=article_id).exists():
        # Undoing an import deletes its articles.
        article_id = None
    holds = bool(article_id and not idle and claims.claim(article_id, screen.editor))
    if not article_id or (moved and not holds):
        article_id = screen.queue.claim_next()
        if article_id and idle:
            claims.release(article_id)
    if moved:
        claims.release_others(screen.editor, article_id)
    return screen.article(article_id) if article_id else None
