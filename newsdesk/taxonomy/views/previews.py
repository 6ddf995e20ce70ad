"""What a change would touch: categories, filed articles, waiting suggestions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from newsdesk.articles.search.matching import matches_any
from newsdesk.articles.search.query import phrases
from newsdesk.core.models import Desk
from newsdesk.core.wording import counted
from newsdesk.learning.quality import learned_keys
from newsdesk.review.category_usage import Usage, usage_of
from newsdesk.suggesting.cold_start import cues_of
from newsdesk.taxonomy.differences import Difference, differences_in
from newsdesk.taxonomy.draft import Draft
from newsdesk.taxonomy.tree import Node, Tree

DIFFERENCES_SHOWN = 2000
MENTIONS_COUNTED = 1000


@dataclass(frozen=True, slots=True)
class Preview:
    differences: Sequence[Difference]
    more: int
    effects: Sequence[str]


def preview_of(draft: Draft) -> Preview:
    draft.check()
    differences, tree = differences_in(draft), draft.tree()
    effects = [*_effects_on_articles(draft.desk, draft.original, tree)]
    if len(differences) == 1 and (node := tree.nodes.get(differences[0].key)) and node.is_active:
        effects += _reach_of_new_cues(draft, tree, node)
    return Preview(differences[:DIFFERENCES_SHOWN], len(differences[DIFFERENCES_SHOWN:]), effects)


def _effects_on_articles(desk: Desk, old: Tree, new: Tree) -> Iterator[str]:
    renamed, retired, restored = set[str](), set[str](), set[str]()
    for key in old.nodes:
        was, becomes = old.resolve(key), new.resolve(key)
        if was and becomes and was.retired != becomes.retired:
            (retired if becomes.retired else restored).add(key)
        if was and becomes and (was.key, was.path) != (becomes.key, becomes.path):
            renamed.add(key)
    returning = {node.key for node in new.active if node.key in old.nodes and not old.nodes[node.key].is_active}
    forgotten = _unknown_to_the_model(desk, returning)
    if renamed:
        paths = {new.paths[key] for key in renamed}
        where = f"“{paths.pop()}”" if len(paths) == 1 else "the new names"
        yield f"{_articles(usage_of(renamed))} will show {where}.{'' if forgotten else ' No retraining is needed.'}"
    if retired:
        usage = usage_of(retired)
        filed = counted(usage.filed, "filed article")
        yield f"What is retired can no longer be chosen, and is never suggested. It stays on {filed}."
        if usage.waiting:
            yield f"{counted(usage.waiting, 'waiting article')} will lose a suggestion."
    if restored:
        filed = counted(usage_of(restored).filed, "filed article")
        yield f"What is restored can be chosen and suggested again. It is still on {filed}."
    if forgotten:
        yield "The live model was trained without what comes back. Train a new version to have it suggested as before."
    if old.nodes.keys() - new.nodes.keys():
        yield "No editor has used what is deleted, so no filed article changes."


def _unknown_to_the_model(desk: Desk, keys: set[str]) -> bool:
    """Whether articles are filed under any of these that the live version, if there is one, has not learned."""
    learned = learned_keys(desk) if keys else set()
    return bool(learned and usage_of(keys - learned).filed)


def _articles(usage: Usage) -> str:
    filed = counted(usage.filed, "filed article")
    return f"{filed} and {counted(usage.waiting, 'waiting suggestion')}" if usage.waiting else filed


def _reach_of_new_cues(draft: Draft, tree: Tree, node: Node) -> Iterator[str]:
    old, cues = draft.original.nodes.get(node.key), cues_of(node, tree)
    if not cues or (old and old.keywords == node.keywords) or not draft.desk.articles.exists():
        return
    waiting = len(matches_any(draft.desk.articles.waiting(), phrases(cues), MENTIONS_COUNTED))
    mentions = f"{'at least ' * (waiting == MENTIONS_COUNTED)}{counted(waiting, 'waiting article')}"
    yield f"Its name or keywords occur in {mentions}."
