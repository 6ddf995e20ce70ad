"""The categories that an article's page offers, and which of them are ticked."""

from collections.abc import Sequence
from dataclasses import dataclass

from newsdesk.suggesting.shown import ShownSet, ShownSuggestion
from newsdesk.taxonomy.tree import Node, Tree

NUMBER_KEYS = 9


@dataclass(frozen=True, slots=True)
class Choices:
    """Category keys. The first ticked one is the primary one; `listed` ones stay on the page although unticked."""

    ticked: Sequence[str] = ()
    listed: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Option:
    category: Node
    # Empty for a category that a person added.
    suggestion: ShownSuggestion | None
    is_runner_up: bool
    ticked: bool
    primary: bool
    number: int | None


def suggested_choices(shown: ShownSet | None) -> Choices:
    suggestions = shown.suggestions if shown else []
    return Choices([suggestion.category.key for suggestion in suggestions if not suggestion.best_guess])


def options_for(shown: ShownSet | None, choices: Choices, tree: Tree) -> list[Option]:
    """Suggestions, then runners-up, then added categories: so adding one changes no other's number."""
    suggestions = {made.category.key: made for made in (shown.suggestions if shown else ())}
    runners_up = {made.category.key: made for made in (shown.alternatives if shown else ())}
    explained = suggestions | runners_up
    ticked = [node.key for key in choices.ticked if (node := tree.resolve(key))]
    listed = [node.key for key in choices.listed if (node := tree.resolve(key))]
    return [
        Option(
            category=tree.nodes[key],
            suggestion=explained.get(key),
            is_runner_up=key in runners_up,
            ticked=key in ticked,
            primary=[key] == ticked[:1],
            number=number if number <= NUMBER_KEYS else None,
        )
        for number, key in enumerate(dict.fromkeys([*explained, *listed, *ticked]), 1)
    ]
