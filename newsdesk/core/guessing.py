"""Slowing down the guessing of passwords."""

import ipaddress
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from newsdesk.core.models import User
from newsdesk.core.names import fold
from newsdesk.core.rates import Limit

WINDOW = timedelta(minutes=10)
# A whole newsroom may share one address, and one stranger must not be able to lock a person out from everywhere.
FOR_A_NAME_FROM_AN_ADDRESS = Limit("password, name and address", 5, WINDOW)
FROM_AN_ADDRESS = Limit("password, address", 100, WINDOW)
FOR_A_NAME = Limit("password, name", 50, WINDOW)
TOO_MANY = "too_many"


@contextmanager
def one_guess(request: HttpRequest, username: str) -> Iterator[None]:
    """Check a password inside this, raising if it is wrong. Counting comes first, so parallel guesses gain nothing."""
    address, name = address_of(request), _account_key(username)
    limits = {FOR_A_NAME_FROM_AN_ADDRESS: (name, address), FROM_AN_ADDRESS: (address,), FOR_A_NAME: (name,)}
    for limit, subject in limits.items():
        if wait := limit.take(*subject):
            minutes = math.ceil(wait.total_seconds() / 60)
            raise ValidationError(
                f"Too many wrong passwords. Try again in {minutes} minute{'s' if minutes > 1 else ''}.", TOO_MANY
            )
    yield
    FOR_A_NAME_FROM_AN_ADDRESS.clear(name, address)
    FROM_AN_ADDRESS.give_back(address)
    FOR_A_NAME.give_back(name)


def address_of(request: HttpRequest) -> str:
    """Where a request came from. Of `X-Forwarded-For`, only what our own proxies added is believed."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    hops = [hop.strip() for hop in hops if hop.strip()] or [""]
    address = hops[-min(settings.PROXIES + 1, len(hops))]
    try:
        modern = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    # One household holds a whole /64.
    return str(modern.ipv4_mapped or ipaddress.IPv6Network((int(modern), 64), strict=False))


def _account_key(username: str) -> str:
    # Every spelling that reaches an account shares its count.
    return fold(User.objects.filter(username__iexact=username).values_list("username", flat=True).first() or username)
