"""Every address, opened by every kind of person. A new route needs an access rule, and a sample for each new part."""

import re
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from newsdesk.core.access import Access, rule_of
from tests.route_samples import SAMPLES

OPEN_TO_ANYONE = {
    "healthz",
    "readyz",
    "accounts/login/",
    "accounts/sso/",
    "accounts/sso/callback/",
    "accounts/password/forgotten/",
    "accounts/password/<uidb64>/<token>/",
    "api/v1/docs",
    "api/v1/openapi.json",
}
PART = re.compile(r"<(?:\w+:)?(\w+)>")
METHODS = ("get", "post")


def routes(patterns=None, above=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, above + str(entry.pattern))
        else:
            yield above + str(entry.pattern), rule_of(entry.callback)


ROUTES = dict(routes())
MEMBERS_ONLY = [route for route, rule in ROUTES.items() if rule in (Access.EDITORS, Access.ADMINS, Access.SUPERUSERS)]


def test_every_route_states_its_rule():
    assert [route for route, rule in routes() if rule is None] == []


def test_only_the_listed_routes_are_public():
    assert {route for route, rule in ROUTES.items() if rule is Access.PUBLIC} == OPEN_TO_ANYONE


def test_editors_cannot_manage():
    managing = {rule for route, rule in ROUTES.items() if route.startswith("manage/")}
    assert managing <= {Access.ADMINS, Access.SUPERUSERS}


@pytest.fixture
def address_of(request, desk, admin):
    cast = SimpleNamespace(desk=desk, admin=admin, fixture=request.getfixturevalue)
    return lambda route: "/" + PART.sub(lambda part: str(SAMPLES[part[1]](cast)), route)


def answers(client, address):
    """What each method is answered with. Nothing that one request changes reaches the next."""
    statuses = set()
    for method in METHODS:
        with transaction.atomic():
            response = getattr(client, method)(address)
            transaction.set_rollback(True)
        sent_to_sign_in = response.status_code == 302 and response.url.startswith("/accounts/login/")
        statuses.add("sign in" if sent_to_sign_in else response.status_code)
    return statuses


@pytest.mark.parametrize("route", MEMBERS_ONLY)
def test_a_page_opens_to_exactly_the_people_its_rule_names(
    route, address_of, client_of, editor, admin, superuser, outsider
):
    address, rule = address_of(route), ROUTES[route]
    let_in = {Access.EDITORS: [editor, admin], Access.ADMINS: [admin], Access.SUPERUSERS: [superuser]}[rule]

    assert answers(Client(), address) == {"sign in"}
    for user in {editor, admin, *let_in}:
        statuses = answers(client_of(user), address)
        if user in let_in:
            assert not statuses & {"sign in", 401, 403, 404, 500}, user
        else:
            assert statuses == {403}, user
    assert answers(client_of(outsider), f"/desks/default{address}") == {404}
    if any(part.endswith(("_id", "_key")) for part in PART.findall(route)):
        # On their own desk, the outsider must not reach this desk's records by number.
        assert answers(client_of(outsider), address) <= {403, 404, 405}


@pytest.mark.parametrize("route", [route for route, rule in ROUTES.items() if rule is Access.SIGNED_IN])
def test_an_account_page_needs_a_sign_in(route, address_of):
    assert answers(Client(), address_of(route)) == {"sign in"}


@pytest.mark.parametrize("route", [route for route, rule in ROUTES.items() if rule is Access.TOKEN])
def test_a_sign_in_does_not_stand_in_for_a_token(route, address_of, client_of, admin):
    address = address_of(route)
    assert answers(Client(), address) | answers(client_of(admin), address) <= {401, 403, 404, 405}
