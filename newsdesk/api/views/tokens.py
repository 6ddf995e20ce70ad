from django import forms
from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from newsdesk.api import tokens
from newsdesk.api.models import MAX_RATE, Token
from newsdesk.core.access import Access, DeskRequest
from newsdesk.taxonomy.tree import tree_of


class TokenForm(forms.ModelForm):
    rate = forms.IntegerField(label="Requests a minute, at most", min_value=1, max_value=MAX_RATE)

    class Meta:
        model = Token
        fields = ["name", "role", "rate"]
        help_texts = {"name": "What will use it, such as “CMS” or “Site search”."}
        widgets = {"role": forms.RadioSelect}


@Access.ADMINS
@require_http_methods(["GET", "POST"])
def token_list(request: DeskRequest) -> HttpResponse:
    token = Token(desk=request.desk, user=request.user)
    form = TokenForm(request.POST if request.method == "POST" else None, instance=token, label_suffix="")
    if form.is_valid():
        return _issue(request, token)
    listed = request.desk.tokens.select_related("user").order_by(F("revoked").desc(nulls_first=True), "-pk")
    rows = [(token, tokens.highest_role(token.user, request.desk) is not None) for token in listed]
    return render(request, "api/tokens.html", {"form": form, "rows": rows})


@Access.ADMINS
@require_POST
def replace_token(request: DeskRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.desk.tokens, pk=token_id)
    # Whoever sees the secret answers for it: an admin must not get to act in a colleague's name.
    token.user = request.user
    return _issue(request, token)


@Access.ADMINS
@require_POST
def revoke_token(request: DeskRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.desk.tokens, pk=token_id)
    tokens.revoke(token)
    messages.success(request, f"Revoked {token}. It no longer works.")
    return redirect("tokens")


@never_cache
def _issue(request: DeskRequest, token: Token) -> HttpResponse:
    """The secret is shown in this one answer. A redirect would have to store it in a session or a cookie."""
    context = {
        "token": token,
        "secret": tokens.issue(token),
        "api": request.build_absolute_uri(reverse("api:api-root")),
        "categories": tree_of(request.desk).active,
    }
    return render(request, "api/new_token.html", context)
