from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from newsdesk.core import guessing, single_sign_on
from newsdesk.core.access import Access
from newsdesk.core.errors import Refusal
from newsdesk.core.password_links import public_address

DESTINATION = "after_single_sign_on"


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That username and password do not match."}

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, label_suffix="", **options)

    def clean(self) -> dict[str, Any]:
        if self.errors or not self.request:
            return self.cleaned_data
        with guessing.one_guess(self.request, self.cleaned_data["username"]):
            return super().clean()


class SignIn(LoginView):
    template_name = "core/login.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        provider = settings.OPENID_PROVIDER
        return super().get_context_data(**context, provider_name=provider.name if provider else "")

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, guessing.TOO_MANY):
            response.status_code = 429
        return response


sign_in = Access.PUBLIC(SignIn.as_view())


@Access.PUBLIC
@never_cache
def start_single_sign_on(request: HttpRequest) -> HttpResponse:
    if not settings.OPENID_PROVIDER:
        raise Http404
    request.session[DESTINATION] = SignIn(request=request).get_redirect_url()
    try:
        return single_sign_on.start(request, public_address(request, reverse("finish-single-sign-on")))
    except Refusal as refusal:
        return _back_to_sign_in(request, refusal)


@Access.PUBLIC
@never_cache
def finish_single_sign_on(request: HttpRequest) -> HttpResponse:
    if not settings.OPENID_PROVIDER:
        raise Http404
    destination = request.session.pop(DESTINATION, "")
    try:
        login(request, single_sign_on.finish(request))
    except Refusal as refusal:
        return _back_to_sign_in(request, refusal)
    return HttpResponseRedirect(destination or settings.LOGIN_REDIRECT_URL)


def _back_to_sign_in(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    messages.error(request, str(refusal))
    return redirect(settings.LOGIN_URL)
