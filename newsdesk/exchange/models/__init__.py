from newsdesk.exchange.models.feeds import Feed
from newsdesk.exchange.models.imports import Import, ImportedArticle, RejectedRow, UploadPart
from newsdesk.exchange.models.webhooks import Delivery, Webhook

__all__ = ["Delivery", "Feed", "Import", "ImportedArticle", "RejectedRow", "UploadPart", "Webhook"]
