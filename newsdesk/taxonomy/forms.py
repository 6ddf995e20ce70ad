import re
from typing import Any
from uuid import UUID

from django import forms
from django.core.validators import RegexValidator

from newsdesk.core.errors import Refusal
from newsdesk.taxonomy.editing import Details
from newsdesk.taxonomy.models import MAX_CODE_LENGTH, MAX_NAME_LENGTH
from newsdesk.taxonomy.tree import Node

MAX_KEYWORDS = 200


class ListField(forms.CharField):
    """Words or phrases in one box, a line for each."""

    def __init__(self, *, separators: str, **options: Any) -> None:
        super().__init__(required=False, max_length=500_000, widget=forms.Textarea({"rows": 2}), **options)
        self.separators = separators

    def clean(self, value: Any) -> list[str]:
        items = [item.strip() for item in re.split(self.separators, super().clean(value)) if item.strip()]
        if any(len(item) > MAX_NAME_LENGTH for item in items):
            raise forms.ValidationError(f"Each can have at most {MAX_NAME_LENGTH} characters.")
        return items


class DetailsForm(forms.Form):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH, widget=forms.TextInput({"autofocus": True, "autocomplete": "off"})
    )
    description = forms.CharField(
        required=False, max_length=5000, widget=forms.Textarea({"rows": 2}), help_text="What belongs here, for editors."
    )
    keywords = ListField(
        separators=r"[,;\n]",
        help_text="Words or phrases, with commas between. They suggest the category until the model has learned it.",
    )
    aliases = ListField(
        separators=r"\n", label="Also known as", help_text="One on each line. Imports and editors can use these too."
    )
    code = forms.CharField(required=False, max_length=MAX_CODE_LENGTH, help_text="What other systems know it by.")
    uri = forms.CharField(
        label="URI",
        required=False,
        max_length=2000,
        validators=[RegexValidator(r"^[A-Za-z][\w+.-]*:\S+$", "A URI starts like https: or urn:, and has no spaces.")],
    )

    @classmethod
    def showing(cls, node: Node | None) -> "DetailsForm":
        if node is None:
            return cls(label_suffix="")
        plain = {name: getattr(node, name) for name in ("name", "description", "code", "uri")}
        lists = {"keywords": ", ".join(node.keywords), "aliases": "\n".join(node.aliases)}
        return cls(initial=plain | lists, label_suffix="")

    def clean_keywords(self) -> list[str]:
        if len(self.cleaned_data["keywords"]) > MAX_KEYWORDS:
            raise forms.ValidationError(f"A category has at most {MAX_KEYWORDS} keywords.")
        return [keyword.strip('"“”') for keyword in self.cleaned_data["keywords"]]

    def details(self) -> Details:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise Refusal(f"{self[name].label}: {errors[0]}")
        return Details(**self.cleaned_data | {"description": self.cleaned_data["description"].replace("\r\n", "\n")})


class PreviewedForm(forms.Form):
    """The state of the tree that a preview was made from."""

    stamp = forms.UUIDField()

    def seen_stamp(self) -> UUID:
        if not self.is_valid():
            raise Refusal("The form was not complete, so nothing was saved. Open it again.")
        return self.cleaned_data["stamp"]
