"""Short texts, such as search results, arranged under the category tree."""

from collections import defaultdict
from collections.abc import Sequence

from newsdesk.api.schemas import Group, Member, Snippet
from newsdesk.articles.incoming import IncomingArticle
from newsdesk.suggesting.advice import Adviser
from newsdesk.taxonomy.tree import Node, Tree

HEADLINE_CHARACTERS = 200


def group(adviser: Adviser, snippets: Sequence[Snippet]) -> list[Group]:
    """The largest group first and "Other" last. A snippet stands under each category that is suggested for it."""
    texts = [IncomingArticle(s.title or "", s.body or s.snippet or "", source=s.source or "") for s in snippets]
    members: dict[str | None, list[Member]] = defaultdict(list)
    for position, (snippet, text, prediction) in enumerate(
        zip(snippets, texts, adviser.predict(texts), strict=True), start=1
    ):
        # A best guess helps an editor, but would mislead a reader.
        found: dict[str | None, float | None] = {
            made.category: round(made.confidence, 3) for made in prediction.suggestions if not made.best_guess
        }
        title = text.title or text.body[:HEADLINE_CHARACTERS]
        for key, confidence in (found or {None: None}).items():
            members[key].append(Member(position=position, id=snippet.id, title=title, confidence=confidence))
    other = Group(code=None, name="Other", count=len(members[None]), items=members[None], children=[])
    return [*_groups(adviser.tree, None, members), other]


def _groups(tree: Tree, parent: Node | None, members: dict[str | None, list[Member]]) -> list[Group]:
    groups = []
    for node in tree.children(parent.key if parent else None):
        items, children = members.get(node.key, []), [] if parent else _groups(tree, node, members)
        if positions := {item.position for item in [*items, *(item for child in children for item in child.items)]}:
            groups.append(Group(code=node.code, name=node.name, count=len(positions), items=items, children=children))
    return sorted(groups, key=lambda found: -found.count)
