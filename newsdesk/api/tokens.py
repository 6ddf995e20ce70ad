"""Issuing, recognising and revoking API tokens."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone

from newsdesk.api.models import Token, TokenRole
from newsdesk.core.desks import roles_of
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, Role, User

PREFIX = "nd_"
_RANKS = list(TokenRole)


@dataclass(frozen=True, slots=True)
class Caller:
    token: Token
    # The token's own role, or its user's on the desk if that is now lower.
    role: TokenRole

    @property
    def desk(self) -> Desk:
        return self.token.desk

    def is_at_least(self, role: TokenRole) -> bool:
        return _RANKS.index(self.role) >= _RANKS.index(role)


def issue(token: Token) -> str:
    """Save the token with a new secret, which is returned and cannot be seen again. Any earlier one stops working."""
    highest = highest_role(token.user, token.desk)
    if highest is None:
        raise Refusal(f"{token.user} is not an active member of this desk.")
    if _RANKS.index(TokenRole(token.role)) > _RANKS.index(highest):
        raise Refusal(f"{token.user} is not an admin of this desk, so their token cannot be one.")
    secret = PREFIX + secrets.token_hex(24)
    token.digest, token.ending, token.revoked = _digest(secret), secret[-4:], None
    token.save()
    return secret


def revoke(token: Token) -> None:
    Token.objects.filter(pk=token.pk, revoked=None).update(revoked=timezone.now())


def highest_role(user: User | None, desk: Desk) -> TokenRole | None:
    if not user or not user.is_active:
        return None
    role = Role.ADMIN if user.is_superuser else roles_of(user).get(desk)
    return TokenRole(role.value) if role else None


def recognise(secret: str) -> Caller | None:
    token = Token.objects.filter(digest=_digest(secret), revoked=None).select_related("desk", "user").first()
    if not token or not (highest := highest_role(token.user, token.desk)):
        return None
    now = timezone.now()
    # Noting every use would make each read a write.
    if not token.last_used or now - token.last_used > timedelta(minutes=1):
        Token.objects.filter(pk=token.pk).update(last_used=now)
    return Caller(token, min(TokenRole(token.role), highest, key=_RANKS.index))


def seconds_to_wait(token: Token) -> int:
    """Count a request. It is counted in memory, so that no call waits for the database's writer."""
    minute, second = divmod(int(timezone.now().timestamp()), 60)
    key = f"api:{token.digest}:{minute}"
    count = 1 if cache.add(key, 1, timeout=120) else cache.incr(key)
    return 60 - second if count > token.rate else 0


def _digest(secret: str) -> str:
    # 192 random bits cannot be guessed, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
