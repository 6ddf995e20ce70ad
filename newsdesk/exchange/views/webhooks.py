import json
from dataclasses import dataclass

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from newsdesk.articles.models import Article
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.core.wording import counted
from newsdesk.exchange import outgoing
from newsdesk.exchange.models import Delivery, Webhook
from newsdesk.exchange.webhooks import managing

State = Delivery.State
REASONS = {
    "decision.made": "Decided",
    "decision.undone": "Undone",
    "article.withdrawn": "Withdrawn",
    "article.reinstated": "Reinstated",
    "article.released": "Embargo ended",
    "category.changed": "Category changed",
    "article.resent": "Sent again",
    "webhook.test": "Test",
}


class WebhookForm(forms.ModelForm):
    class Meta:
        model = Webhook
        fields = ["url", "name", "include_embargoed"]
        labels = {"url": "Address", "include_embargoed": "Also send embargoed articles before their time"}
        help_texts = {
            "url": "Where your CMS takes the messages, which are sent by POST.",
            "name": "Optional, for this page only.",
            "include_embargoed": "Only for a system that holds embargoes itself.",
        }
        widgets = {"url": forms.TextInput({"inputmode": "url", "spellcheck": "false", "placeholder": "https://"})}


@dataclass(frozen=True, slots=True)
class LogLine:
    delivery: Delivery
    article: Article | None

    @property
    def name(self) -> str:
        return str(self.article or ("A deleted article" if self.delivery.article_id else "Test message"))

    @property
    def reason(self) -> str:
        return REASONS[self.delivery.type]

    @property
    def body(self) -> str:
        return json.dumps(json.loads(self.delivery.body), indent=2, ensure_ascii=False) if self.delivery.body else ""


@Access.ADMINS
@require_GET
def webhook_list(request: DeskRequest) -> HttpResponse:
    webhooks = [(webhook, _counts(webhook)) for webhook in request.desk.webhooks.defer("codes").order_by("pk")]
    return render(request, "exchange/webhooks.html", {"webhooks": webhooks})


@Access.ADMINS
@require_GET
@never_cache
def webhook_log(request: DeskRequest, webhook_id: int) -> HttpResponse:
    webhook, state = _webhook(request, webhook_id), request.GET.get("state", "")
    deliveries = webhook.deliveries.filter(state=state) if state in State.values else webhook.deliveries.all()
    page = Paginator(deliveries.order_by("-pk"), 50).get_page(request.GET.get("page"))
    articles = Article.objects.in_bulk([delivery.article_id for delivery in page if delivery.article_id])
    context = {
        "webhook": webhook,
        "page": page,
        "lines": [LogLine(delivery, articles.get(delivery.article_id)) for delivery in page],
        "counts": _counts(webhook),
        "state": state,
        # The log holds still while there is nothing to watch, so that an opened message stays open.
        "sending": not webhook.paused and any(d.state == State.PENDING and not d.attempts for d in page),
    }
    return render(request, "exchange/webhook_log.html" if request.htmx else "exchange/webhook.html", context)


@Access.ADMINS
@require_http_methods(["GET", "POST"])
def edit_webhook(request: DeskRequest, webhook_id: int | None = None) -> HttpResponse:
    webhook = _webhook(request, webhook_id) if webhook_id is not None else Webhook(desk=request.desk)
    title = str(webhook) if webhook.pk else "Add a webhook"
    form = WebhookForm(request.POST if request.method == "POST" else None, instance=webhook, label_suffix="")
    if form.is_valid():
        try:
            outgoing.check_address(webhook.url)
            managing.save_webhook(webhook)
        except Refusal as refusal:
            form.add_error("url", str(refusal))
        else:
            messages.success(request, "Saved." if webhook_id else "Added. Give the receiver the signing secret.")
            return redirect("webhook", webhook.pk)
    return render(request, "exchange/webhook_form.html", {"form": form, "webhook": webhook, "title": title})


@Access.ADMINS
@require_POST
def change_webhook(request: DeskRequest, webhook_id: int) -> HttpResponse:
    webhook = _webhook(request, webhook_id)
    match request.POST.get("action"):
        case "test":
            managing.send_test(webhook)
        case "pause":
            managing.pause(webhook)
        case "resume":
            managing.resume(webhook)
        case "replace-secret":
            managing.replace_secret(webhook)
            messages.success(request, "Messages are now signed with a new secret. Give it to the receiver.")
        case "resend-failed":
            count = managing.resend(webhook, webhook.deliveries.filter(state__in=[State.FAILED, State.PENDING]))
            messages.success(request, f"Sending {counted(count, 'message')} again.")
        case "remove":
            messages.success(request, f"Removed {webhook}.")
            webhook.delete()
            return redirect("webhooks")
        case _:
            raise Refusal("Choose what to do with the webhook.")
    return redirect("webhook", webhook.pk)


@Access.ADMINS
@require_POST
def resend_delivery(request: DeskRequest, delivery_id: int) -> HttpResponse:
    deliveries = Delivery.objects.filter(webhook__desk=request.desk, pk=delivery_id)
    webhook = get_object_or_404(deliveries).webhook
    managing.resend(webhook, deliveries)
    return redirect("webhook", webhook.pk)


def _webhook(request: DeskRequest, webhook_id: int) -> Webhook:
    return get_object_or_404(request.desk.webhooks, pk=webhook_id)


def _counts(webhook: Webhook) -> dict[str, int]:
    return dict(webhook.deliveries.values_list("state").annotate(count=Count("pk")))
