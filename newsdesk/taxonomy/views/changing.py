"""Changing the tree. Each change opens as a dialog, shows what it touches, and is saved only when confirmed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import retarget

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.review.category_usage import keys_in_use
from newsdesk.taxonomy import changes, editing, undoing
from newsdesk.taxonomy.draft import Draft
from newsdesk.taxonomy.forms import DetailsForm, PreviewedForm
from newsdesk.taxonomy.models import Action
from newsdesk.taxonomy.tree import Node, tree_of
from newsdesk.taxonomy.views.previews import preview_of
from newsdesk.taxonomy.views.screen import address_of, node_or_404, recent_changes, workspace

TOP_LEVEL = "top"


@dataclass(frozen=True)
class Proposal:
    action: Action
    title: str
    apply: Callable[[Draft], str]
    # The category to show afterwards.
    key: str = ""
    # What there is to fill in or choose before a preview can be made.
    form: DetailsForm | None = None
    targets: list[tuple[str, str]] = field(default_factory=list)

    @property
    def needs_target(self) -> bool:
        return self.action in (Action.MOVE, Action.MERGE)


@Access.ADMINS
def add(request: DeskRequest, category_key: str | None = None) -> HttpResponse:
    title = f"Add a subcategory to “{_node(request, category_key).name}”" if category_key else "Add a category"

    def apply(draft: Draft) -> str:
        return editing.add(draft, category_key, DetailsForm(request.POST).details())

    return _propose(request, Proposal(Action.ADD, title, apply, form=DetailsForm.showing(None)))


@Access.ADMINS
def edit(request: DeskRequest, category_key: str) -> HttpResponse:
    node = _node(request, category_key)

    def apply(draft: Draft) -> str:
        return editing.edit(draft, node.key, DetailsForm(request.POST).details())

    return _propose(request, Proposal(Action.EDIT, f"Edit “{node.path}”", apply, node.key, DetailsForm.showing(node)))


@Access.ADMINS
def move(request: DeskRequest, category_key: str) -> HttpResponse:
    node, tree, target = _node(request, category_key), tree_of(request.desk), _target(request)
    targets = [(TOP_LEVEL, "The top level")] if node.parent_key else []
    tops = (top for top in tree.children(None) if top.is_active and top.key not in (node.key, node.parent_key))
    targets += [(top.key, top.name) for top in tops]

    def apply(draft: Draft) -> str:
        if not target:
            raise Refusal("Choose where to move it.")
        summary = editing.move(draft, node.key, None if target == TOP_LEVEL else target)
        # Where it was dropped, if it was dragged.
        before = draft.categories.get(request.GET.get("before", ""))
        if before and before.parent_id == draft[node.key].parent_id:
            editing.reorder(draft, node.key, before.key)
        return summary

    return _propose(request, Proposal(Action.MOVE, f"Move “{node.path}” to", apply, node.key, targets=targets))


@Access.ADMINS
def merge(request: DeskRequest, category_key: str) -> HttpResponse:
    node, tree, target = _node(request, category_key), tree_of(request.desk), _target(request)
    has_children = bool(tree.children(node.key))
    others = (other for other in tree.active if other is not node and not (has_children and other.parent_key))

    def apply(draft: Draft) -> str:
        if not target:
            raise Refusal("Choose the category to merge it into.")
        return editing.merge(draft, node.key, target)

    targets = [(other.key, other.path) for other in others]
    return _propose(request, Proposal(Action.MERGE, f"Merge “{node.path}” into", apply, node.key, targets=targets))


@Access.ADMINS
def retire(request: DeskRequest, category_key: str) -> HttpResponse:
    node = _node(request, category_key)
    title = f"Retire “{node.path}”"
    return _propose(request, Proposal(Action.RETIRE, title, lambda draft: editing.retire(draft, node.key), node.key))


@Access.ADMINS
def restore(request: DeskRequest, category_key: str) -> HttpResponse:
    node = _node(request, category_key)
    title = f"Restore “{node.path}”"
    return _propose(request, Proposal(Action.RESTORE, title, lambda draft: editing.restore(draft, node.key), node.key))


@Access.ADMINS
def delete(request: DeskRequest, category_key: str) -> HttpResponse:
    node = _node(request, category_key)

    def apply(draft: Draft) -> str:
        return editing.delete(draft, node.key, keys_in_use)

    return _propose(request, Proposal(Action.DELETE, f"Delete “{node.path}”", apply, node.parent_key or ""))


@Access.ADMINS
def undo(request: DeskRequest, change_id: int) -> HttpResponse:
    change = get_object_or_404(request.desk.category_changes, pk=change_id)

    def apply(draft: Draft) -> str:
        return undoing.undo(draft, change.pk, keys_in_use)

    shown = next(iter(change.before), "")
    return _propose(request, Proposal(Action.UNDO, f"Undo: {change.summary}", apply, shown))


@Access.ADMINS
@require_POST
def reorder(request: DeskRequest, category_key: str) -> HttpResponse:
    """The order touches no article, so the screen itself is its preview."""
    node = _node(request, category_key)
    with changes.drafting(request.desk) as draft:
        summary = editing.reorder(draft, node.key, request.POST.get("before") or None)
        saved = changes.save(draft, Action.REORDER, summary, request.user)
    return render(request, "taxonomy/recent_changes.html", {"saved": saved, **recent_changes(request.desk)})


def _node(request: DeskRequest, key: str) -> Node:
    return node_or_404(tree_of(request.desk), key)


def _target(request: DeskRequest) -> str:
    return request.POST.get("target") or request.GET.get("target", "")


def _propose(request: DeskRequest, proposal: Proposal) -> HttpResponse:
    if not request.htmx:
        return redirect(address_of(proposal.key))
    context: dict[str, Any] = {"proposal": proposal, "target": _target(request), "stamp": request.desk.tree_stamp}
    # Enter may come before the preview of a newly chosen target has; then that preview is the answer.
    if "save" in request.POST and request.POST.get("previewed", "") == context["target"]:
        try:
            return _save(request, proposal)
        except changes.TreeChanged as changed:
            context["warning"] = str(changed)
        except Refusal as refusal:
            return render(request, "taxonomy/preview.html", context | {"problem": str(refusal)})
    elif request.method == "POST":
        # Typing must not vouch for a colleague's change that came after the dialog opened.
        context["stamp"] = PreviewedForm(request.POST).seen_stamp()
    needs_input = proposal.form or (proposal.needs_target and not context["target"])
    if request.method == "POST" or not needs_input:
        try:
            draft = Draft(request.desk)
            proposal.apply(draft)
            context["preview"] = preview_of(draft)
        except Refusal as refusal:
            context["problem"] = str(refusal)
    return render(request, "taxonomy/preview.html" if request.method == "POST" else "taxonomy/dialog.html", context)


def _save(request: DeskRequest, proposal: Proposal) -> HttpResponse:
    with changes.drafting(request.desk, PreviewedForm(request.POST).seen_stamp()) as draft:
        saved = changes.save(draft, proposal.action, proposal.apply(draft), request.user)
    shown = proposal.key or (next(iter(saved.after), "") if saved else "")
    response = render(request, "taxonomy/workspace.html", workspace(request.desk, shown) | {"saved": saved})
    return retarget(response, "#workspace")
