"""Changing a desk's tree from a test, the way that the screen does."""

import io

from newsdesk.exchange.vocabularies.reading import read_vocabulary
from newsdesk.review.category_usage import keys_in_use
from newsdesk.taxonomy import changes, editing, undoing
from newsdesk.taxonomy.importing import import_vocabulary
from newsdesk.taxonomy.models import Action, Category
from newsdesk.taxonomy.tree import tree_of


def change(desk, action, *arguments):
    """Takes the arguments of the function of that name in `editing`, with categories or their keys."""
    arguments = [getattr(argument, "key", argument) for argument in arguments]
    operation = undoing.undo if action == "undo" else getattr(editing, action)
    if action in ("undo", "delete"):
        arguments.append(keys_in_use)
    with changes.drafting(desk) as draft:
        return changes.save(draft, Action(action), operation(draft, *arguments), None)


def add(desk, name, parent=None, **details):
    [key] = change(desk, "add", parent, editing.Details(name, **details)).after
    return Category.objects.get(pk=key)


def import_text(desk, content, language="en"):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return import_vocabulary(desk, read_vocabulary(stream, language), "a file")


def paths(desk):
    return [node.path for node in tree_of(desk).active]
