"""Who may do what to whose account. An admin's power ends where a person also belongs to someone else's desk."""

import logging

from django.db import transaction
from django.db.models import Q, QuerySet

from newsdesk.core.errors import Refusal
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk, Membership, Role, User

log = logging.getLogger(__name__)

SUPERUSER = "superuser"
"""Offered beside the roles, though it belongs to the account and holds on every desk."""


def people_of(desk: Desk) -> QuerySet[User]:
    return User.objects.filter(Q(pk__in=desk.memberships.values("user")) | Q(is_superuser=True))


def accounts_run_by(admin: User) -> QuerySet[User]:
    """The accounts that this admin may reset or rename: taking one over would give them nothing that they lack."""
    if admin.is_superuser:
        return User.objects.all()
    their_desks = admin.memberships.filter(role=Role.ADMIN).values("desk")
    return User.objects.filter(
        is_superuser=False, pk__in=Membership.objects.filter(desk__in=their_desks).values("user")
    ).exclude(pk__in=Membership.objects.exclude(desk__in=their_desks).values("user"))


def runs_account(admin: User, person: User) -> bool:
    return accounts_run_by(admin).filter(pk=person.pk).exists()


def may_change_role(admin: User, person: User) -> bool:
    # Nobody changes their own, so a desk always keeps an admin.
    return admin != person and (admin.is_superuser or not person.is_superuser)


@transaction.atomic
def add_new(desk: Desk, person: User, role: str, admin: User) -> None:
    """Make an account with no password. Its owner chooses one through a link, or uses single sign-on."""
    person.set_unusable_password()
    person.save()
    _give_role(desk, person, role, admin)


@transaction.atomic
def add_existing(desk: Desk, person: User, role: str, admin: User) -> None:
    if not runs_account(admin, person):
        raise Refusal("Only a superuser can add someone from a desk that you do not run.")
    _give_role(desk, person, role, admin)


@transaction.atomic
def change_role(desk: Desk, person: User, role: str, admin: User) -> None:
    _check_role_change(desk, person, admin)
    _give_role(desk, person, role, admin)


@transaction.atomic
def remove(desk: Desk, person: User, admin: User) -> None:
    """Take a person off a desk. With their last desk goes their account; their decisions keep their name."""
    _check_role_change(desk, person, admin)
    log.info("%s removed %s from desk %s", admin.username, person.username, desk.slug)
    desk.memberships.filter(user=person).delete()
    if not person.memberships.exists():
        person.delete()
    elif person.is_superuser:
        person.is_superuser = False
        person.save(update_fields=["is_superuser"])


def _check_role_change(desk: Desk, person: User, admin: User) -> None:
    # Two admins must not be able to remove each other at the same moment.
    lock(0, "people")
    admins = User.objects.filter(Q(is_superuser=True) | Q(memberships__desk=desk, memberships__role=Role.ADMIN))
    current = admins.filter(pk=admin.pk).first()
    if admin == person:
        raise Refusal("You cannot change your own role. Ask another admin.")
    if not current or not may_change_role(current, person):
        raise Refusal("You cannot change this person's role.")


def _give_role(desk: Desk, person: User, role: str, admin: User) -> None:
    if role == SUPERUSER and not admin.is_superuser:
        raise Refusal("Only a superuser can make another.")
    person.is_superuser = role == SUPERUSER
    person.save(update_fields=["is_superuser"])
    desk.memberships.update_or_create(user=person, defaults={"role": Role.ADMIN if person.is_superuser else role})
    log.info("%s made %s %s on desk %s", admin.username, person.username, role, desk.slug)
