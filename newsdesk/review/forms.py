"""What an article's page sends back."""

import re
from typing import Any

from django import forms
from django.db.models import BigIntegerField
from django.http import QueryDict

from newsdesk.core.errors import Refusal
from newsdesk.review.choices import Choices

NOTE_LENGTH = 1000


def as_typed(text: str) -> str:
    """A text as it comes back from a text box: browsers have their own way with line breaks."""
    return re.sub(r"\r\n?", "\n", text).strip()


class TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return as_typed(super().to_python(value) or "")


class SheetForm(forms.Form):
    """One form holds the whole page, so the editor's choices come along with whatever they press."""

    action = forms.CharField(required=False)
    why = forms.CharField(required=False)
    version = forms.IntegerField()
    suggestion_set = forms.IntegerField(required=False, min_value=1, max_value=BigIntegerField.MAX_BIGINT)
    decision = forms.IntegerField(required=False)
    twin_decision = forms.IntegerField(required=False)
    offered = forms.IntegerField(required=False)
    # The article was waiting when it was opened, so deciding it leads on to the next.
    in_queue = forms.BooleanField(required=False)
    tidying = forms.BooleanField(required=False)
    title = TextField(required=False, max_length=2000)
    body = TextField(required=False)
    colleague = forms.IntegerField(required=False)
    note = TextField(required=False, max_length=NOTE_LENGTH)

    data: QueryDict

    @classmethod
    def read(cls, posted: QueryDict) -> "SheetForm":
        form = cls(posted)
        if not form.is_valid():
            name, errors = next(iter(form.errors.items()))
            raise Refusal(f"Nothing was saved, because of the {name.replace('_', ' ')}: {errors[0]}")
        return form

    @property
    def choices(self) -> Choices:
        ticked = [key for key in self.data.getlist("category") if key]
        ticked.sort(key=lambda key: key != self.data.get("primary"))
        return Choices(ticked, [*self.data.getlist("listed"), self.cleaned_data["why"]])
