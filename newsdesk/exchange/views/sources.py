from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Count, Q, When
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.core.wording import counted
from newsdesk.exchange.feeds import following
from newsdesk.exchange.feeds.opml import read_opml
from newsdesk.exchange.models import Feed

REFUSALS_SHOWN = 10


class FeedForm(forms.ModelForm):
    class Meta:
        model = Feed
        fields = ["url", "name", "minutes", "kind", "full_text"]
        labels = {
            "url": "Address",
            "minutes": "Check for articles",
            "kind": "Its articles are",
            "full_text": "Fetch the full text of items that have only a summary",
        }
        help_texts = {
            "url": "An RSS, Atom or JSON feed, an agency's ninjs or NewsML-G2 address, or a site that links to a feed.",
            "name": "Shown as its articles' source. Leave it empty to use the feed's own title.",
            "full_text": "Newsdesk opens each new item's link and takes the story from the page.",
        }
        widgets = {"url": forms.TextInput({"inputmode": "url", "spellcheck": "false", "placeholder": "https://"})}


@Access.ADMINS
@require_GET
def source_list(request: DeskRequest) -> HttpResponse:
    feeds, failing = request.desk.feeds.defer("seen"), ~Q(problem="")
    counts = feeds.aggregate(all=Count("pk"), failing=Count("pk", filter=failing))
    if wanted := request.GET.get("q", "").replace("\0", "").strip():
        feeds = feeds.filter(Q(name__icontains=wanted) | Q(url__icontains=wanted))
    in_order = feeds.order_by(Case(When(failing, then=0), default=1), Lower("name"), "pk")
    page = Paginator(in_order, 50).get_page(request.GET.get("page"))
    context = {"page": page, "counts": counts, "wanted": wanted, "polling": any(feed.is_polling for feed in page)}
    return render(request, "exchange/source_table.html" if request.htmx else "exchange/sources.html", context)


@Access.ADMINS
@require_http_methods(["GET", "POST"])
def edit_source(request: DeskRequest, feed_id: int | None = None) -> HttpResponse:
    feed = get_object_or_404(request.desk.feeds, pk=feed_id) if feed_id is not None else Feed(desk=request.desk)
    title = str(feed) if feed.pk else "Add a source"
    form = FeedForm(request.POST if request.method == "POST" else None, instance=feed, label_suffix="")
    if form.is_valid():
        try:
            feed.url = following.feed_address(feed.url)
            following.save_feed(feed)
        except Refusal as refusal:
            form.add_error("url", str(refusal))
        else:
            messages.success(request, f"{'Saved' if feed_id else 'Added'} {feed}.")
            return redirect("sources")
    return render(request, "exchange/source.html", {"form": form, "feed": feed, "title": title})


@Access.ADMINS
@require_POST
def import_opml(request: DeskRequest) -> HttpResponse:
    try:
        if not (upload := request.FILES.get("file")):
            raise Refusal("Choose an OPML file first.")
        outcome = following.follow_all(request.desk, read_opml(upload.open("rb")))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("sources")
    known = f" {outcome.known} {pluralize(outcome.known, 'was,were')} here already." if outcome.known else ""
    messages.success(request, f"Added {counted(outcome.added, 'source')}.{known}")
    for url, reason in outcome.refused[:REFUSALS_SHOWN]:
        messages.warning(request, f"Left out {url[:200]}: {reason}")
    if len(outcome.refused) > REFUSALS_SHOWN:
        messages.warning(request, f"Left out {len(outcome.refused) - REFUSALS_SHOWN} more.")
    return redirect("sources")


@Access.ADMINS
@require_POST
def poll_source(request: DeskRequest, feed_id: int) -> HttpResponse:
    following.poll_now(get_object_or_404(request.desk.feeds, pk=feed_id))
    return _back_to_list(request)


@Access.ADMINS
@require_POST
def pause_source(request: DeskRequest, feed_id: int) -> HttpResponse:
    following.pause(get_object_or_404(request.desk.feeds, pk=feed_id))
    return _back_to_list(request)


@Access.ADMINS
@require_POST
def remove_source(request: DeskRequest, feed_id: int) -> HttpResponse:
    feed = get_object_or_404(request.desk.feeds, pk=feed_id)
    messages.success(request, f"Removed {feed}. Its articles stay.")
    feed.delete()
    return redirect("sources")


def _back_to_list(request: DeskRequest) -> HttpResponse:
    return redirect(reverse("sources", query=request.GET))
