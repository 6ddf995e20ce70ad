"""The category screen: the tree, one category's details, and the record of changes."""

from collections.abc import Mapping
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.models import Desk
from newsdesk.exchange.vocabularies.writing import FORMATS
from newsdesk.learning.quality import Quality, quality_of
from newsdesk.review import catching_up
from newsdesk.review.category_usage import article_counts, usage_of
from newsdesk.suggesting import cold_start
from newsdesk.taxonomy.models import Change
from newsdesk.taxonomy.tree import Node, Tree, tree_of

RECENT_CHANGES = 5
ALIASES_SHOWN = 12


@Access.ADMINS
@require_GET
def categories(request: DeskRequest) -> HttpResponse:
    context = workspace(request.desk, request.GET.get("category", ""))
    return render(request, "taxonomy/categories.html", context | {"formats": FORMATS})


@Access.ADMINS
@require_GET
def details(request: DeskRequest, category_key: str) -> HttpResponse:
    tree = tree_of(request.desk)
    node = node_or_404(tree, category_key)
    if not request.htmx:
        return redirect(address_of(category_key))
    context = _details(request.desk, tree, tree.resolve(node.key) or node, quality_of(request.desk))
    return render(request, "taxonomy/details.html", context)


@Access.ADMINS
@require_GET
def change_list(request: DeskRequest) -> HttpResponse:
    page = Paginator(_changes(request.desk), 50).get_page(request.GET.get("page"))
    return render(request, "taxonomy/changes.html", {"page": page})


def address_of(key: str) -> str:
    return reverse("categories", query={"category": key})


def node_or_404(tree: Tree, key: str) -> Node:
    if key not in tree.nodes:
        raise Http404
    return tree.nodes[key]


def workspace(desk: Desk, selected_key: str) -> dict[str, Any]:
    tree, qualities = tree_of(desk), quality_of(desk)
    counts = article_counts(tree)
    branches = [
        [(node, f"{counts[node.key]:,}", qualities.get(node.key)) for node in (parent, *tree.children(parent.key))]
        for parent in tree.children(None)
    ]
    selected = tree.resolve(selected_key) or next(iter(tree.children(None)), None)
    context = {"branches": branches, **recent_changes(desk)}
    return context | _details(desk, tree, selected, qualities) if selected else context


def recent_changes(desk: Desk) -> dict[str, Any]:
    return {"changes": list(_changes(desk)[:RECENT_CHANGES])}


def _changes(desk: Desk) -> QuerySet[Change]:
    return desk.category_changes.defer("before", "after")


def _details(desk: Desk, tree: Tree, node: Node, qualities: Mapping[str, Quality]) -> dict[str, Any]:
    keys, quality = tree.keys_under(node.key), qualities.get(node.key)
    examples = quality.examples if quality else 0
    older = len(catching_up.likely_articles(desk, tree, node, cold_start.cues_of(node, tree)))
    return {
        "node": node,
        "usage": usage_of(keys),
        "quality": quality,
        "cues": cold_start.cues_in_force(desk, tree, {node.key: examples}).get(node.key),
        "enough_examples": cold_start.ENOUGH_EXAMPLES,
        "older": older,
        "more_older": older == catching_up.MOST_OFFERED,
        "has_children": bool(tree.children(node.key)),
        "merged": [tree.nodes[key] for key in tree.own_keys(node.key)[1:]],
        "aliases": node.aliases[:ALIASES_SHOWN],
        "more_aliases": len(node.aliases[ALIASES_SHOWN:]),
    }
