from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from newsdesk.api import tokens
from newsdesk.core import password_links, people
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Role, User

ROLES = {
    Role.EDITOR.value: "Editor: reviews and searches articles",
    Role.ADMIN.value: "Admin: also manages categories, models, sources and people",
    people.SUPERUSER: "Superuser: an admin of everything on this server",
}


class AccountForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["first_name", "last_name", "username", "email"]
        help_texts = {"username": "What they sign in with. Letters, digits and @ . + - _"}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""

    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        if "email" in self.changed_data:
            if email and User.objects.filter(email__iexact=email).exclude(pk=self.instance.pk).exists():
                raise forms.ValidationError("Another account has that address.")
            self.instance.openid_identity = None
        return email

    def clean_username(self) -> str:
        username = User.normalize_username(self.cleaned_data["username"])
        if User.objects.filter(username__iexact=username).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("That username is taken.")
        return username


class RoleForm(forms.Form):
    role = forms.ChoiceField(widget=forms.RadioSelect, initial=Role.EDITOR)

    def __init__(self, admin: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""
        offered = [pair for pair in ROLES.items() if admin.is_superuser or pair[0] != people.SUPERUSER]
        self.fields["role"].choices = offered  # type: ignore[attr-defined]


class ColleagueForm(RoleForm):
    person = forms.ModelChoiceField(User.objects.none(), empty_label=None)
    field_order = ["person", "role"]

    def __init__(self, request: DeskRequest, *args: Any) -> None:
        super().__init__(request.user, *args, auto_id="colleague_%s")
        elsewhere = people.accounts_run_by(request.user).exclude(pk__in=people.people_of(request.desk))
        self.candidates = elsewhere.order_by(Lower("username"))
        self.fields["person"].queryset = self.candidates  # type: ignore[attr-defined]
        self.fields["person"].label_from_instance = _with_username  # type: ignore[attr-defined]


@Access.ADMINS
def people_list(request: DeskRequest) -> HttpResponse:
    return render(request, "core/people.html", {"people": _with_roles(request).order_by(Lower("username"))})


@Access.ADMINS
def add_person(request: DeskRequest) -> HttpResponse:
    account, role = AccountForm(request.POST or None), RoleForm(request.user, request.POST or None)
    if account.is_valid() and role.is_valid():
        people.add_new(request.desk, account.instance, role.cleaned_data["role"], request.user)
        messages.success(request, f"Added {account.instance}.")
        return redirect("person", account.instance.pk)
    context = {"account_form": account, "role_form": role, "colleague_form": ColleagueForm(request)}
    return render(request, "core/add_person.html", context)


@Access.ADMINS
@require_POST
def add_colleague(request: DeskRequest) -> HttpResponse:
    form = ColleagueForm(request, request.POST)
    if not form.is_valid():
        raise Refusal("Choose one of the people and roles that are offered.")
    people.add_existing(request.desk, form.cleaned_data["person"], form.cleaned_data["role"], request.user)
    messages.success(request, f"Added {form.cleaned_data['person']}.")
    return redirect("people")


@Access.ADMINS
@never_cache
def person_page(request: DeskRequest, person_id: int) -> HttpResponse:
    admin, person = request.user, get_object_or_404(_with_roles(request), pk=person_id)
    context: dict[str, Any] = {
        "person": person,
        "is_on_other_desks": person.memberships.exclude(desk=request.desk).exists(),
        "sends_mail": settings.SENDS_MAIL,
        "signs_on": bool(settings.OPENID_PROVIDER and person.email),
    }
    if people.may_change_role(admin, person):
        context["role_form"] = RoleForm(
            admin, initial={"role": people.SUPERUSER if person.is_superuser else person.role}
        )
    if people.runs_account(admin, person):
        # A copy, so that a refused change does not show in the heading or spoil the link.
        form = context["account_form"] = AccountForm(request.POST or None, instance=User.objects.get(pk=person.pk))
        # Whoever holds the address can get into the account later, whatever powers it has by then.
        if person.last_login and admin != person and not admin.is_superuser:
            form.fields["email"].disabled = True
            form.fields["email"].help_text = "Once someone has signed in, only a superuser can change their address."
        if form.is_valid():
            form.instance.save(update_fields=[*form.fields, "openid_identity"])
            messages.success(request, "Saved.")
            return redirect("person", person.pk)
        if admin != person:
            context["link"] = password_links.link_for(request, person, seen_by=admin)
    elif request.method == "POST":
        raise Refusal("Only a superuser can change this account.")
    return render(request, "core/person.html", context)


@Access.ADMINS
@require_POST
def change_role(request: DeskRequest, person_id: int) -> HttpResponse:
    person, form = _person(request, person_id), RoleForm(request.user, request.POST)
    if not form.is_valid():
        raise Refusal("Choose one of the roles that are offered.")
    people.change_role(request.desk, person, form.cleaned_data["role"], request.user)
    messages.success(request, f"Changed the role of {person} to {form.cleaned_data['role']}.")
    return redirect("people")


@Access.ADMINS
@require_POST
def remove_person(request: DeskRequest, person_id: int) -> HttpResponse:
    person = _person(request, person_id)
    with transaction.atomic():
        # Otherwise they would work again if the person came back. A refusal undoes this.
        for token in request.desk.tokens.filter(user=person):
            tokens.revoke(token)
        people.remove(request.desk, person, request.user)
    messages.success(request, f"Removed {person}. Their decisions are kept.")
    return redirect("people")


@Access.ADMINS
@require_POST
def mail_password_link(request: DeskRequest, person_id: int) -> HttpResponse:
    person = _person(request, person_id)
    if person == request.user or not people.runs_account(request.user, person):
        raise Refusal("You cannot reset this account's password here.")
    if not (settings.SENDS_MAIL and person.email):
        raise Refusal("That needs a mail server and the person's address. Pass the link on yourself.")
    password_links.mail_link(request, person, sent_by=request.user)
    messages.success(request, f"Sent the link to {person.email}.")
    return redirect("person", person.pk)


def _person(request: DeskRequest, person_id: int) -> User:
    return get_object_or_404(people.people_of(request.desk), pk=person_id)


def _with_roles(request: DeskRequest) -> QuerySet[Any]:
    role = request.desk.memberships.filter(user=OuterRef("pk")).values("role")
    return people.people_of(request.desk).annotate(role=Subquery(role))


def _with_username(person: User) -> str:
    return f"{person} ({person.username})" if person.get_full_name() else person.username
