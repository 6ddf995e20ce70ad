from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.safestring import SafeString


class LongSelect(forms.Select):
    """Django renders a template for every option, which takes too long for a whole tree of categories."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        options = "".join(
            f'<option value="{escape(str(key))}"{" selected" if key == value else ""}>{escape(str(label))}</option>'
            for key, label in self.choices
        )
        return SafeString(f"<select{flatatt({'name': name, **self.attrs, **(attrs or {})})}>{options}</select>")
