"""Narrowing and ordering a desk's articles. The queue, the list, search and exports all read the same query string."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import date, datetime, time
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.db.models import BigIntegerField, F, Q, TextChoices

from newsdesk.articles.models import Article, ArticleQuerySet, Kind, Status
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.review.models import Filing
from newsdesk.review.widgets import LongSelect
from newsdesk.suggesting.models import Suggestion
from newsdesk.taxonomy.tree import tree_of


class Order(TextChoices):
    NEWEST = "", "Newest first"
    OLDEST = "oldest", "Oldest first"
    LEAST_CERTAIN = "least-certain", "Least certain first"


class Confidence(TextChoices):
    """Bands of the model's chance that an article's suggestions are exactly right."""

    HIGH = "high", "90% or more"
    MEDIUM = "medium", "60% to 90%"
    LOW = "low", "Under 60%"


_BANDS: dict[str, Q] = {
    Confidence.HIGH: Q(certainty__gte=0.9),
    Confidence.MEDIUM: Q(certainty__gte=0.6, certainty__lt=0.9),
    Confidence.LOW: Q(certainty__lt=0.6),
}
_ORDERINGS: dict[str, list[Any]] = {
    Order.NEWEST: ["-dated", "-pk"],
    Order.OLDEST: ["dated", "pk"],
    Order.LEAST_CERTAIN: [F("certainty").asc(nulls_last=True), "pk"],
}


@dataclass(frozen=True, slots=True)
class Filters:
    """A field that is left empty lets every article through."""

    status: str = ""
    source: int | None = None
    kind: str = ""
    category: str = ""
    since: date | None = None
    until: date | None = None
    confidence: str = ""
    order: str = ""

    @classmethod
    def from_query(cls, query: Mapping[str, Any]) -> "Filters":
        """Refuses a value that it cannot read, since ignoring it would list or export too much."""
        form = FilterForm(query)
        if not form.is_valid():
            name = next(iter(form.errors))
            raise Refusal(f"“{query[name]}” is not a value that the filter “{name}” can take.")
        return cls(**form.cleaned_data)

    @property
    def query_string(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value})

    @property
    def order_label(self) -> str:
        return Order(self.order).label

    @property
    def narrows(self) -> bool:
        """Whether anything but the status and the order is set."""
        return self != Filters(status=self.status, order=self.order)

    def articles(self, desk: Desk) -> ArticleQuerySet:
        """Those that pass, in order. Among waiting articles the urgent ones come first."""
        urgency = ["-urgent"] if self.status == Status.WAITING else []
        return self.narrow(Article.objects.filter(desk=desk), desk).order_by(*urgency, *_ORDERINGS[self.order])

    def narrow(self, articles: ArticleQuerySet, desk: Desk) -> ArticleQuerySet:
        """Those of these articles that pass, in the order that they had."""
        wanted = {
            "status": self.status,
            "source": self.source,
            "kind": self.kind,
            "dated__gte": self.since and datetime.combine(self.since, time.min, desk.zone),
            "dated__lte": self.until and datetime.combine(self.until, time.max, desk.zone),
        }
        articles = articles.filter(**{lookup: value for lookup, value in wanted.items() if value})
        if self.confidence:
            articles = articles.filter(_BANDS[self.confidence])
        return articles.filter(self._under_category(desk)) if self.category else articles

    def _under_category(self, desk: Desk) -> Q:
        """Filed under the category or a child of it; for an article that still waits, suggested for one."""
        tree = tree_of(desk)
        if not (node := tree.resolve(self.category)):
            raise Refusal("The category in this filter no longer exists.")
        keys = tree.keys_under(node.key)
        filed = Q(pk__in=Filing.objects.filter(category__in=keys).values("article"))
        suggestions = Suggestion.objects.filter(category__in=keys, suggestion_set__is_current=True)
        suggested = Q(status=Status.WAITING, pk__in=suggestions.values("suggestion_set__article"))
        if not self.status:
            return filed | suggested
        return suggested if self.status == Status.WAITING else filed


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, input_formats=["%Y-%m-%d"])

    def clean(self, value: Any) -> date | None:
        # The first and last days of the calendar overflow when they are moved to another time zone.
        return (day := super().clean(value)) and min(max(day, date(2, 1, 1)), date(9998, 12, 31))


class FilterForm(forms.Form):
    status = forms.ChoiceField(choices=Status, required=False, widget=forms.HiddenInput)
    source = forms.IntegerField(required=False, min_value=1, max_value=BigIntegerField.MAX_BIGINT, widget=LongSelect)
    kind = forms.ChoiceField(choices=[("", "Any"), *Kind.choices], required=False)
    category = forms.CharField(required=False, widget=LongSelect)
    since = DayField("From")
    until = DayField("To")
    confidence = forms.ChoiceField(choices=[("", "Any"), *Confidence.choices], required=False)
    order = forms.ChoiceField(choices=Order, required=False)

    @classmethod
    def showing(cls, filters: Filters, desk: Desk) -> "FilterForm":
        """The form for a page, which lists the desk's sources and categories."""
        form, tree = cls(initial=asdict(filters)), tree_of(desk)
        form.fields["source"].widget.choices = [("", "Any"), *desk.sources.values_list("pk", "name")]
        paths = [(key, node.path) for key, node in tree.nodes.items() if not node.merged_into]
        form.fields["category"].widget.choices = [("", "Any"), *paths]
        if node := tree.resolve(filters.category):
            form.initial["category"] = node.key
        return form
