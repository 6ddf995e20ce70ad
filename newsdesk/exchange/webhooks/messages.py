"""What a webhook message says, and its signature by the Standard Webhooks specification."""

import json
from typing import Any

import standardwebhooks
from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from newsdesk.articles.models import Article, Status
from newsdesk.exchange.models import Delivery, Webhook
from newsdesk.taxonomy.tree import Node, Tree, tree_of

TEST = "webhook.test"


def describe(webhook: Webhook, article: Article) -> dict[str, Any]:
    """The article's whole present state, so that the latest message alone sets a receiver right."""
    identity = {"id": article.external_id, "key": article.key, "url": article.url, "status": article.status}
    if article.status == Status.WITHDRAWN:
        return identity | {"categories": []}
    tree = tree_of(webhook.desk)
    keys = article.filings.order_by("position").values_list("category_id", flat=True)
    return identity | {
        "title": article.title,
        "embargoed_until": article.embargoed_until if article.is_embargoed else None,
        "categories": [category_record(node, tree) for node in tree.labels(keys)],
    }


def category_record(node: Node, tree: Tree) -> dict[str, Any]:
    parent = tree.nodes[node.parent_key].code if node.parent_key else None
    return {"code": node.code, "name": node.name, "path": node.path, "parent": parent}


def body_of(webhook: Webhook, delivery: Delivery, sequence: int, state: dict[str, Any]) -> str:
    data = {"desk": webhook.desk.slug, "sequence": sequence, **state}
    return json.dumps({"type": delivery.type, "timestamp": timezone.now(), "data": data}, cls=DjangoJSONEncoder)


def headers_for(webhook: Webhook, delivery: Delivery) -> dict[str, str]:
    now = timezone.now()
    return {
        "Content-Type": "application/json",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(delivery.message_id, now, delivery.body),
    }
