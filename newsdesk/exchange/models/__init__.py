from newsdesk.exchange.models.feeds import Feed
from newsdesk.exchange.models.webhooks import Delivery, Webhook

__all__ = ["Delivery", "Feed", "Webhook"]
