from argparse import BooleanOptionalAction
from dataclasses import replace
from typing import Any

from django.core.management.base import CommandParser

from newsdesk.core.commands import DeskCommand
from newsdesk.core.models import Desk
from newsdesk.core.wording import counted
from newsdesk.learning import plans
from newsdesk.learning.languages import language_code, language_name
from newsdesk.learning.management.progress import stage_printer
from newsdesk.learning.training import train_now

ENOUGH_TO_ESTIMATE = 20


class Command(DeskCommand):
    help = "Train a version from people's decisions. It goes live unless it is clearly worse than the live one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--rules-only",
            action=BooleanOptionalAction,
            help="let the rule trees alone decide; the desk keeps this setting",
        )
        parser.add_argument("--language", help="the articles' language, such as de; the desk keeps this setting")

    def handle(self, *, desk: Desk, rules_only: bool | None, language: str | None, **options: Any) -> None:
        if language is not None:
            plans.save_settings(desk, plans.settings_of(desk, language_code(language)))
            self.say(f"The desk’s language is now {language_name(desk.language)}.")
        if rules_only is not None:
            plans.save_settings(desk, replace(plans.settings_of(desk), rules_only=rules_only))
        if plans.settings_of(desk).rules_only:
            self.say("The desk is in rules-only mode, until it is trained with --no-rules-only.")
        report = train_now(desk, stage_printer(self.say))
        tally, examples = report.tally, report.version.example_count
        estimate = f"Estimated precision {tally.precision:.1%}, recall {tally.recall:.1%}, F1 {tally.f1:.3f}."
        if examples < ENOUGH_TO_ESTIMATE:
            estimate = "That is too few to estimate its accuracy."
        self.stdout.write(f"Learned from {counted(examples, 'article')} in {report.seconds:.1f} s. {estimate}")
        self.stdout.write(report.outcome)
        if not report.version.is_live:
            self.say("An admin can put it live under Manage > Models.")
