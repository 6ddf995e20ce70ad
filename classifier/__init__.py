"""A classifier chain that shows a readable rule for every suggestion.

    model = train(examples, categories)
    for suggestion in model.suggest([Document(title="Oil prices rise")])[0].suggestions:
        print(suggestion.category, suggestion.confidence, suggestion.rule.text(names))

Importing the package is quick, because the names that need NumPy or scikit-learn load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from classifier.conditions import CategoryCondition, Condition, SourceCondition, WordCondition
from classifier.errors import ClassifierError, DamagedModel, InvalidSettings, TooFewExamples
from classifier.estimates import Estimate, Measures, Scores, Tally
from classifier.inputs import Category, Document, Example, Overrides
from classifier.languages import LANGUAGES
from classifier.rules import Rule, TreeNode
from classifier.settings import Settings
from classifier.suggestions import Prediction, Suggestion

if TYPE_CHECKING:
    from classifier.highlights import Spans, keyword_rule, keyword_rules, spans
    from classifier.model import Model, OutOfFold
    from classifier.training import train

_LAZY = {
    "Model": "model",
    "OutOfFold": "model",
    "Spans": "highlights",
    "keyword_rule": "highlights",
    "keyword_rules": "highlights",
    "spans": "highlights",
    "train": "training",
}

__all__ = [
    "LANGUAGES", "Category", "CategoryCondition", "ClassifierError", "Condition", "DamagedModel", "Document",
    "Estimate", "Example", "InvalidSettings", "Measures", "Model", "OutOfFold", "Overrides", "Prediction", "Rule",
    "Scores", "Settings", "SourceCondition", "Spans", "Suggestion", "Tally", "TooFewExamples", "TreeNode",
    "WordCondition", "keyword_rule", "keyword_rules", "spans", "train",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'classifier' has no attribute {name!r}")
    return getattr(import_module(f"classifier.{_LAZY[name]}"), name)
