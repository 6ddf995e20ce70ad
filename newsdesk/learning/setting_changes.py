"""How two sets of classifier settings differ, in the settings page's own words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from newsdesk.learning.forms import SettingsForm


@dataclass(frozen=True, slots=True)
class SettingChange:
    label: str
    before: str
    after: str


def changed_settings(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[SettingChange]:
    changes = []
    for name in (name for name in after if after[name] != before.get(name)):
        field = SettingsForm.base_fields.get(name)
        label = str(field.label) if field else name.replace("_", " ").capitalize()
        choices = dict(getattr(field, "choices", ()))
        changes.append(SettingChange(label, _written(before.get(name), choices), _written(after[name], choices)))
    return changes


def _written(value: Any, choices: Mapping[str, str]) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ", ".join(value) if 0 < len(value) <= 8 else f"{len(value)} words" if value else "none"
    return choices.get(value, str(value)).partition(":")[0]
