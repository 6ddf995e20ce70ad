from typing import Any

from django import forms

from newsdesk.exchange.models import Import

FIELD_LABELS = {
    "": "Leave out",
    "title": "Title",
    "body": "Text",
    "body_html": "Text in HTML",
    "categories": "Categories",
    "parent": "Parent category",
    "subcategory": "Subcategory",
    "id": "ID",
    "source": "Source",
    "published": "Date published",
    "url": "Link",
    "hints": "Tags, shown as hints",
    "kind": "Kind",
    "status": "Status",
    "embargoed_until": "Embargoed until",
    "updated": "Date updated",
    "version": "Version",
    "urgent": "Urgent",
    "key": "Newsdesk key",
}


class UploadForm(forms.Form):
    file = forms.FileField(label="File of articles", error_messages={"required": "Choose a file."})


class ChoicesForm(forms.ModelForm):
    """How a file is to be read. It has a menu for each column of the import's preview."""

    day_first = forms.NullBooleanField(
        widget=forms.RadioSelect(
            choices=[(True, "Day first: 01/02 is 1 February"), (False, "Month first: 01/02 is January 2")]
        )
    )

    class Meta:
        model = Import
        fields = ["for_review", "create_categories", "day_first"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._columns = (self.instance.preview or {}).get("columns", [])
        for number, column in enumerate(self._columns):
            self.fields[f"column_{number}"] = forms.ChoiceField(
                label=column["heading"],
                help_text=column["example"],
                choices=FIELD_LABELS.items(),
                initial=column["field"],
                required=False,
            )

    def columns(self) -> list[forms.BoundField]:
        return [self[f"column_{number}"] for number in range(len(self._columns))]

    def save(self, commit: bool = True) -> Import:
        if any(menu.name in self.changed_data and menu.name in self.data for menu in self.columns()):
            self.instance.columns = {menu.label: self.cleaned_data[menu.name] for menu in self.columns()}
        return super().save(commit)
