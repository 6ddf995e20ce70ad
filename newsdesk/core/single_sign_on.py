"""Signing in through OpenID Connect. The provider says who someone is; only an admin here gives them an account."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from newsdesk.core.errors import Refusal
from newsdesk.core.models import User
from newsdesk.environment import OpenIdProvider

log = logging.getLogger(__name__)


def start(request: HttpRequest, return_address: str) -> HttpResponse:
    with _provider() as provider:
        return provider.authorize_redirect(request, return_address)


def finish(request: HttpRequest) -> User:
    with _provider() as provider:
        token = provider.authorize_access_token(request)
        if not (claims := token.get("userinfo")):
            raise Refusal("The provider did not say who you are.")
        # Some providers keep the address out of the ID token.
        if "email_verified" not in claims and "userinfo_endpoint" in provider.server_metadata:
            details = provider.userinfo(token=token)
            if details.get("sub") == claims["sub"]:
                claims = {**claims, **details, "iss": claims["iss"]}
    return _account_for(claims)


def _account_for(claims: Mapping[str, Any]) -> User:
    """Found by a verified email address the first time, and from then on by the provider's permanent id."""
    identity, active = f"{claims['iss']} {claims['sub']}", User.objects.filter(is_active=True)
    if known := active.filter(openid_identity=identity).first():
        return known
    if not claims.get("email") or claims.get("email_verified") not in (True, "true"):
        raise Refusal("The provider has not verified your email address, so it cannot be matched to an account.")
    unlinked = active.filter(email__iexact=claims["email"]).exclude(openid_identity__startswith=f"{claims['iss']} ")
    # A database that ignores case also takes some letters of other alphabets for Latin ones.
    matching = [person for person in unlinked if person.email.lower() == claims["email"].lower()]
    if len(matching) != 1:
        raise Refusal(f"No account here is waiting for {claims['email']}. Ask an admin to add you.")
    matching[0].openid_identity = identity
    matching[0].save(update_fields=["openid_identity"])
    return matching[0]


@contextmanager
def _provider() -> Iterator[Any]:
    # Imported late: these are an optional extra.
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError
    from requests import RequestException

    try:
        yield _client(settings.OPENID_PROVIDER)
    except RequestException as problem:
        log.error("The OpenID provider cannot be reached: %s", problem)
        raise Refusal("The sign-on provider cannot be reached. Try again later, or use a password.") from problem
    except (AuthlibBaseError, JoseError) as problem:
        log.warning("Single sign-on failed: %r", problem)
        raise Refusal("Single sign-on was declined or took too long. Try again.") from problem


@cache
def _client(provider: OpenIdProvider) -> Any:
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "default_timeout": 10},
    )
