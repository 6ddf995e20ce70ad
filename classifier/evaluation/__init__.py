"""Measures accuracy on examples that a model has not seen."""

from classifier.evaluation.measures import MEASURES, Archive, Evaluation, describe, measure
from classifier.evaluation.sizes import TreeSizes
from classifier.evaluation.validation import Assessment, assess, cross_validate

__all__ = [
    "MEASURES", "Archive", "Assessment", "Evaluation", "TreeSizes", "assess", "cross_validate", "describe", "measure",
]  # fmt: skip
