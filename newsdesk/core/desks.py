"""Finding desks, and a person's role on them."""

from itertools import chain, count

from django.db.models import F, Value
from django.utils.text import slugify

from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, Role, User


def default_desk() -> Desk:
    return Desk.objects.get_or_create(slug=Desk.DEFAULT_SLUG, defaults={"name": "Newsroom"})[0]


def desk_named(slug: str) -> Desk:
    if slug == Desk.DEFAULT_SLUG:
        return default_desk()
    if desk := Desk.objects.filter(slug__iexact=slug).first():
        return desk
    known = ", ".join(Desk.objects.values_list("slug", flat=True)) or Desk.DEFAULT_SLUG
    raise Refusal(f"There is no desk “{slug}”; the desks are: {known}.")


def add(desk: Desk) -> Desk:
    """Save a new desk, under a slug that is made from its name and never changes."""
    taken = {Desk.DEFAULT_SLUG, *Desk.objects.values_list("slug", flat=True)}
    stem = slugify(desk.name)[:40].strip("-") or "desk"
    desk.slug = next(slug for slug in chain([stem], (f"{stem}-{number}" for number in count(2))) if slug not in taken)
    desk.save()
    return desk


def roles_of(user: User) -> dict[Desk, Role]:
    """Every desk that this person may open, the oldest first."""
    if user.is_superuser:
        desks = Desk.objects.annotate(role=Value(Role.ADMIN.value))
    else:
        desks = Desk.objects.filter(memberships__user=user).annotate(role=F("memberships__role"))
    roles: dict[Desk, Role] = {desk: Role(desk.role) for desk in desks}
    return {default_desk(): Role.ADMIN} if user.is_superuser and not roles else roles
