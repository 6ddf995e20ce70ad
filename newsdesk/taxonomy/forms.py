import re
from uuid import UUID

from django import forms

from newsdesk.core.errors import Refusal
from newsdesk.taxonomy.editing import Details
from newsdesk.taxonomy.models import MAX_CODE_LENGTH, MAX_NAME_LENGTH
from newsdesk.taxonomy.tree import Node


def _box(help_text: str, label: str | None = None) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"rows": 2}), help_text=help_text)


class DetailsForm(forms.Form):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH, widget=forms.TextInput({"autofocus": True, "autocomplete": "off"})
    )
    description = _box("What belongs here, for editors.")
    keywords = _box("Words or phrases, with commas between. They suggest the category until the model has learned it.")
    aliases = _box("One on each line. Imports and editors can use these too.", label="Also known as")
    code = forms.CharField(required=False, max_length=MAX_CODE_LENGTH, help_text="What other systems know it by.")
    uri = forms.CharField(label="URI", required=False)

    @classmethod
    def showing(cls, node: Node | None) -> "DetailsForm":
        if node is None:
            return cls(label_suffix="")
        plain = {name: getattr(node, name) for name in ("name", "description", "code", "uri")}
        lists = {"keywords": ", ".join(node.keywords), "aliases": "\n".join(node.aliases)}
        return cls(initial=plain | lists, label_suffix="")

    def details(self) -> Details:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise Refusal(f"{self[name].label}: {errors[0]}")
        typed = self.cleaned_data
        return Details(
            name=typed["name"],
            description=typed["description"].replace("\r\n", "\n"),
            keywords=re.split(r"[,;\n]", typed["keywords"]),
            aliases=typed["aliases"].splitlines(),
            code=typed["code"],
            uri=typed["uri"],
        )


class PreviewedForm(forms.Form):
    """The state of the tree that a preview was made from."""

    stamp = forms.UUIDField()

    def seen_stamp(self) -> UUID:
        if not self.is_valid():
            raise Refusal("The form was not complete, so nothing was saved. Open it again.")
        return self.cleaned_data["stamp"]
