"""Links that let a person choose a password. Each works once, for three days."""

import logging

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import get_script_prefix, reverse
from django.utils.http import urlsafe_base64_encode

from newsdesk.core.errors import Refusal
from newsdesk.core.models import User
from newsdesk.core.people import runs_account

log = logging.getLogger(__name__)


class Tokens:
    """Django's tokens, signed with who got to see them.

    An admin could keep a link until its account has gained powers that they lack. So a link that an admin saw works
    only while they still run the account.
    """

    def make_token(self, person: User, seen_by: User | None = None) -> str:
        viewer = str(seen_by.pk) if seen_by else ""
        return f"{viewer}_{self._generator(viewer).make_token(person)}"

    def check_token(self, person: User | None, token: str | None) -> bool:
        viewer, _, signed = (token or "").partition("_")
        if not person or not self._generator(viewer).check_token(person, signed):
            return False
        return not viewer or any(runs_account(admin, person) for admin in User.objects.filter(pk=viewer))

    def _generator(self, viewer: str) -> PasswordResetTokenGenerator:
        generator = PasswordResetTokenGenerator()
        generator.key_salt = f"newsdesk.password_link.{viewer}"
        return generator


def link_for(request: HttpRequest, person: User, seen_by: User | None = None) -> str:
    parts = [urlsafe_base64_encode(str(person.pk).encode()), Tokens().make_token(person, seen_by)]
    return public_address(request, reverse("choose-password", args=parts))


def mail_link(request: HttpRequest, person: User, sent_by: User | None = None) -> None:
    context = {"person": person, "sent_by": sent_by, "link": link_for(request, person, sent_by)}
    try:
        send_mail(
            "Choose your Newsdesk password", render_to_string("core/password_mail.txt", context), None, [person.email]
        )
    except OSError as problem:
        log.error("Mail to %s was not sent: %s", person.username, problem)
        raise Refusal("The mail server did not take the message. Pass the link on yourself.") from problem


def public_address(request: HttpRequest, path: str) -> str:
    """The address of an account page, which is the same for every desk."""
    path = "/" + path.removeprefix(get_script_prefix())
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
