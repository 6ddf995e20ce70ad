from contextlib import suppress
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from newsdesk.core import guessing, password_links
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.core.models import User
from newsdesk.core.rates import Limit

MAILS_ASKED_FROM_AN_ADDRESS = Limit("password mail, address", 20, timedelta(hours=1))
MAILS_TO_A_PERSON = Limit("password mail, person", 3, timedelta(hours=1))


class NewPasswordForm(SetPasswordForm):
    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(user, *args, label_suffix="", **options)
        self.fields["new_password1"].help_text = "At least 10 characters. A few unrelated words work well."
        self.fields["new_password2"].label = "The same again"
        self.fields["new_password2"].help_text = ""


class ChangePasswordForm(NewPasswordForm, PasswordChangeForm):
    def __init__(self, request: DeskRequest) -> None:
        super().__init__(request.user, request.POST or None)
        self.request = request
        self.fields["old_password"].label = "Current password"

    def clean_old_password(self) -> str:
        with guessing.one_guess(self.request, self.request.user.username):
            return super().clean_old_password()


class ForgottenForm(forms.Form):
    email = forms.EmailField(label="Email address", label_suffix="", max_length=254)


@Access.SIGNED_IN
@sensitive_post_parameters()
def change_password(request: DeskRequest) -> HttpResponse:
    form = ChangePasswordForm(request)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and you are signed out everywhere else.")
        return redirect("change-password")
    return render(request, "core/change_password.html", {"form": form})


@Access.PUBLIC
def forgotten_password(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not the address has an account."""
    form = ForgottenForm(request.POST or None)
    if not (settings.SENDS_MAIL and form.is_valid()):
        return render(request, "core/forgotten_password.html", {"form": form if settings.SENDS_MAIL else None})
    if MAILS_ASKED_FROM_AN_ADDRESS.take(guessing.address_of(request)):
        form.add_error(None, "Too many links were asked for from here. Try again in an hour, or ask an admin.")
        return render(request, "core/forgotten_password.html", {"form": form}, status=429)
    for person in User.objects.filter(email__iexact=form.cleaned_data["email"], is_active=True):
        # A password would let someone in after the provider has shut them out.
        signs_on_only = settings.OPENID_PROVIDER and not person.has_usable_password()
        if not signs_on_only and not MAILS_TO_A_PERSON.take(str(person.pk)):
            with suppress(Refusal):
                password_links.mail_link(request, person)
    messages.success(request, "If an account has that address, a link is on its way. If none comes, ask an admin.")
    return redirect("login")


choose_password = Access.PUBLIC(
    PasswordResetConfirmView.as_view(
        template_name="core/choose_password.html",
        form_class=NewPasswordForm,
        token_generator=password_links.Tokens(),
        post_reset_login=True,
        success_url="/",
    )
)
