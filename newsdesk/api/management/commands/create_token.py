from typing import Any

from django.core.management.base import CommandParser

from newsdesk.api import tokens
from newsdesk.api.models import DEFAULT_RATE, MAX_RATE, Token, TokenRole
from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User


class Command(DeskCommand):
    help = "Print a new API token that acts in this user's name on one desk."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--name", default="Command line", help="what will use it")
        parser.add_argument("--role", choices=TokenRole.values, help="by default, the user's own role")
        parser.add_argument("--rate", type=int, default=DEFAULT_RATE, help="requests a minute, at most")

    def handle(self, *, desk: Desk, username: str, name: str, role: str | None, rate: int, **options: Any) -> None:
        user = User.objects.filter(username=username).first() or User.objects.filter(username__iexact=username).first()
        if user is None:
            raise Refusal(f"There is no user “{username}”.")
        if not 1 <= rate <= MAX_RATE:
            raise Refusal(f"The rate must be from 1 to {MAX_RATE:,} requests a minute.")
        role = role or tokens.highest_role(user, desk) or TokenRole.READER
        self.stdout.write(tokens.issue(Token(desk=desk, user=user, name=name[:100], role=role, rate=rate)))
