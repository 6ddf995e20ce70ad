from dataclasses import replace
from typing import Any

from django import forms
from django.utils import timezone

from classifier import InvalidSettings, Settings
from newsdesk.core.names import fold, tidy
from newsdesk.learning.models import Plan
from newsdesk.learning.plans import MAX_BLOCKED_WORDS, MAX_WORD_LENGTH

MAX_TRIED_TEXT = 200_000


class ScheduleForm(forms.ModelForm):
    decisions = forms.IntegerField(label="New decisions", min_value=1, max_value=1_000_000)

    class Meta:
        model = Plan
        fields = ["frequency", "weekday", "time_of_day", "decisions"]
        labels = {"frequency": "Train", "weekday": "On", "time_of_day": "At"}
        widgets = {"time_of_day": forms.TimeInput({"type": "time"}, format="%H:%M")}

    def store(self) -> None:
        # Times that passed under the old schedule are not caught up on.
        self.instance.checked = timezone.now()
        self.instance.save(update_fields=[*self.fields, "checked"])


class WordListField(forms.CharField):
    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else ", ".join(value or ())

    def clean(self, value: Any) -> tuple[str, ...]:
        typed = super().clean(value).translate(str.maketrans(";\n\t、，", ",,,,,")).split(",")
        words = {fold(word): word for entry in typed if (word := tidy(entry).strip("\"'“”‘’"))}
        if len(words) > MAX_BLOCKED_WORDS or any(len(word) > MAX_WORD_LENGTH for word in words.values()):
            raise forms.ValidationError(
                f"Give at most {MAX_BLOCKED_WORDS:,} words of up to {MAX_WORD_LENGTH} characters, separated by commas."
            )
        return tuple(sorted(words.values()))


class SettingsForm(forms.Form):
    """The classifier's settings in plain words. Their ranges are the classifier's to check."""

    EVERYDAY = ("rules_only", "preference", "best_guess", "blocklist")

    rules_only = forms.BooleanField(
        required=False,
        label="Rules only",
        help_text="The rules alone decide, so every suggestion can be audited. Otherwise the wording of the whole "
        "article counts as well.",
    )
    preference = forms.ChoiceField(
        label="Which mistake is worse?",
        widget=forms.RadioSelect,
        choices={
            "balanced": "Neither: a wrong suggestion and a missing one count the same",
            "miss_less": "A missing category: suggest more, and editors drop some",
            "fewer_wrong": "A wrong suggestion: suggest less, and editors add some",
        },
    )
    best_guess = forms.BooleanField(
        required=False,
        label="Offer a best guess",
        help_text="When no category is likely enough, the likeliest is shown, unticked.",
    )
    blocklist = WordListField(
        required=False,
        label="Blocked words",
        help_text="No rule or score uses these, in any of their forms. Separate them with commas or new lines.",
    )
    text = forms.ChoiceField(
        label="How much of an article is read",
        choices={"text": "All of it", "lead": "The title and the first 500 characters", "title": "Only the title"},
    )
    title_weight = forms.FloatField(label="Weight of the title", help_text="A word in the title counts this often.")
    lead_weight = forms.FloatField(
        label="Weight of the lead", help_text="A word in the first 500 characters counts this often."
    )
    phrases = forms.BooleanField(
        required=False, label="Two-word phrases", help_text="“Interest rate” counts as a word. Training takes longer."
    )
    min_documents = forms.IntegerField(
        label="Rare words", help_text="A word that fewer articles than this use is ignored."
    )
    source = forms.ChoiceField(
        label="The article’s source",
        choices={
            "smoothed": "Counts by what it usually writes about",
            "name": "Counts by name, for the big sources",
            "none": "Does not count",
        },
    )
    category_names = forms.BooleanField(
        required=False, label="Category names are clues", help_text="This helps categories with few examples."
    )
    recency = forms.FloatField(
        label="Preference for recent articles",
        help_text="At 0 all count the same. At 1 the oldest counts half as much as the newest, at 2 a quarter.",
    )
    tree_leaves = forms.IntegerField(
        label="Rules for each category", help_text="At most this many. More cover rarer cases, and are longer."
    )
    chain_inputs = forms.IntegerField(
        label="Related categories",
        help_text="How many other categories a rule may refer to, as in “it is also suggested for Oil”.",
    )

    def __init__(self, current: Settings, data: Any = None) -> None:
        super().__init__(data, initial=current.to_dict(), label_suffix="")
        self.settings = current

    def clean(self) -> None:
        for name, value in list(self.cleaned_data.items()):
            try:
                self.settings = replace(self.settings, **{name: value})
            except InvalidSettings as problem:
                self.add_error(name, str(problem).replace(f"The setting “{name}”", "This"))

    @property
    def everyday(self) -> list[forms.BoundField]:
        return [self[name] for name in self.EVERYDAY]

    @property
    def advanced(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.EVERYDAY]


class ThresholdForm(forms.Form):
    percent = forms.IntegerField(min_value=1, max_value=99)


class TryItForm(forms.Form):
    title = forms.CharField(required=False, max_length=2000)
    body = forms.CharField(required=False, max_length=MAX_TRIED_TEXT, label="Text", widget=forms.Textarea({"rows": 12}))
    source = forms.CharField(required=False, max_length=200, label="Source (optional)")

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["title"] or self.cleaned_data["body"]):
            raise forms.ValidationError("Paste a title or a text first.")
