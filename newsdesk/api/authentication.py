"""Who is calling the API, and what they may do."""

from typing import Any

from django.http import HttpRequest
from ninja.errors import AuthenticationError, AuthorizationError, Throttled
from ninja.security import APIKeyQuery, HttpBearer

from newsdesk.api import tokens
from newsdesk.api.models import TokenRole
from newsdesk.api.tokens import Caller


class ApiRequest(HttpRequest):
    auth: Caller


class Bearer(HttpBearer):
    def __init__(self, needs: TokenRole) -> None:
        super().__init__()
        self.needs = needs

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        caller = _admit(request, token)
        if not caller.is_at_least(self.needs):
            raise AuthorizationError(message="This token can only read.")
        return caller


class InAddress(APIKeyQuery):
    """For feed readers, which cannot send a header. Addresses end up in logs, so such a token may only read."""

    param_name = "token"

    def authenticate(self, request: HttpRequest, key: str | None) -> Caller | None:
        caller = _admit(request, key) if key else None
        if caller and caller.token.role != TokenRole.READER:
            raise AuthorizationError(message="Only a reader token may stand in an address. Make one for this feed.")
        return caller


def with_embargoed(caller: Caller, is_asked: bool) -> bool:
    if is_asked and not caller.is_at_least(TokenRole.ADMIN):
        raise AuthorizationError(message="Only an admin token can ask for embargoed articles.")
    return is_asked


def _admit(request: Any, secret: str) -> Caller:
    if not (caller := tokens.recognise(secret.strip())):
        raise AuthenticationError(message="This token is unknown or revoked, or its user has left the desk.")
    if request.named_desk not in (None, caller.desk.slug):
        raise AuthorizationError(message="This token is for another desk.")
    if wait := tokens.seconds_to_wait(caller.token):
        raise Throttled(wait)
    return caller
