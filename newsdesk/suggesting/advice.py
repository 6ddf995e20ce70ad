"""What a desk suggests for a text today: its live model under its current tree, and its keywords."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol

from classifier import Document, Overrides, Prediction, Suggestion
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.suggesting import cold_start
from newsdesk.suggesting.versions import LoadedVersion, live_version
from newsdesk.taxonomy.tree import Tree, tree_of

NO_PREDICTION = Prediction((), (), 0)


class Text(Protocol):
    """A stored or an incoming article."""

    @property
    def title(self) -> str: ...
    @property
    def body(self) -> str: ...
    @property
    def source(self) -> Any: ...
    @property
    def published(self) -> datetime | None: ...


class Advice(NamedTuple):
    prediction: Prediction
    # Why the article seems not to be for this desk.
    off_topic: Suggestion | None = None


def document_of(article: Text) -> Document:
    return Document(article.title, article.body, str(article.source or ""), article.published)


class Adviser:
    """A desk's model and tree as they stand now. Make one for each request or batch."""

    def __init__(self, desk: Desk, version: LoadedVersion | None = None) -> None:
        self.desk = desk
        self.version = version or live_version(desk)
        self.tree = tree_of(desk)
        self.language = self.version.model.settings.language if self.version else desk.language

    @cached_property
    def overrides(self) -> Overrides:
        known = tuple(category.key for category in self.version.model.categories) if self.version else ()
        return overrides_for(self.tree, known)

    def require_model(self) -> None:
        if not self.version:
            raise Refusal("There is no model yet: import a labelled archive or review some articles, then train one.")

    def predict(self, articles: Sequence[Text]) -> list[Prediction]:
        documents = [document_of(article) for article in articles]
        model = self.version.model if self.version else None
        predictions = model.suggest(documents, self.overrides) if model else [NO_PREDICTION] * len(documents)
        return cold_start.with_keyword_suggestions(predictions, documents, self.desk, self.tree, model)

    def advise(self, articles: Sequence[Text]) -> list[Advice]:
        predictions = self.predict(articles)
        if not (self.version and self.version.relevance):
            return [Advice(prediction) for prediction in predictions]
        doubts = self.version.relevance.suggest([document_of(article) for article in articles])
        return [
            Advice(prediction, next((flag for flag in doubt.suggestions if not flag.best_guess), None))
            for prediction, doubt in zip(predictions, doubts, strict=True)
        ]

    def explain(self, article: Text, key: str) -> Suggestion | None:
        """What the model makes of one category, suggested or not. `None` if it has not learned that category."""
        return self.version.model.explain(document_of(article), key, self.overrides) if self.version else None

    def record(self, article_id: str, prediction: Prediction) -> dict[str, Any]:
        """A line of `newsdesk suggest`, and an item of the API's answer."""
        return {
            "id": article_id,
            "suggestions": [suggestion.to_dict(self.tree.paths) for suggestion in prediction.suggestions],
            "alternatives": [suggestion.to_dict(self.tree.paths) for suggestion in prediction.alternatives],
        }


@lru_cache(maxsize=32)
def overrides_for(tree: Tree, known_keys: tuple[str, ...]) -> Overrides:
    """Today's tree, for a model that knows these categories."""
    nodes = tree.nodes.values()
    retired = {node.key for node in nodes if node.retired and not node.merged_into}
    return Overrides(
        thresholds={node.key: node.threshold for node in tree.active if node.threshold is not None},
        excluded=frozenset(retired | {key for key in known_keys if key not in tree.nodes}),
        merged={node.key: target.key for node in nodes if node.merged_into and (target := tree.resolve(node.key))},
        parents={node.key: node.parent_key for node in nodes if not node.merged_into},
    )
