"""Measuring accuracy: the live model's on labelled articles, or the desk's settings' by cross-validation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from classifier import ClassifierError, Tally
from classifier.inputs import Progress
from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.likeness import content_hash
from newsdesk.articles.models import Status
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.learning.examples import READ_AT_ONCE, Corpus, require_examples
from newsdesk.learning.labelled import under_tree
from newsdesk.learning.plans import settings_of
from newsdesk.suggesting.advice import Adviser
from newsdesk.taxonomy.tree import tree_of

if TYPE_CHECKING:
    from classifier.evaluation import Assessment

NAMES_LISTED = 5


@dataclass(frozen=True, slots=True)
class Scorecard:
    method: str
    assessment: "Assessment"
    # By name, the largest first.
    categories: Sequence[tuple[str, Tally]]
    # Sentences on what makes the figures look better or worse than they are.
    caveats: Sequence[str] = ()


def score_live_model(desk: Desk, articles: Sequence[IncomingArticle]) -> Scorecard:
    """Scores just what `newsdesk suggest` would print."""
    from classifier.evaluation import assess

    adviser = Adviser(desk)
    adviser.require_model()
    assert adviser.version
    examples, suggested = under_tree(articles, adviser.tree).examples, []
    for start in range(0, len(articles), READ_AT_ONCE):
        predictions = adviser.predict(articles[start : start + READ_AT_ONCE])
        suggested += [{made.category for made in each.suggestions} for each in predictions]
    caveats = []
    if strangers := sorted({key for example in examples for key in example.categories} - adviser.tree.nodes.keys()):
        listed = ", ".join(f"“{name}”" for name in strangers[:NAMES_LISTED])
        more = f" and {len(strangers) - NAMES_LISTED:,} more" if len(strangers) > NAMES_LISTED else ""
        caveats.append(f"Categories that the desk lacks count as missed: {listed}{more}.")
    if filed := _count_filed(desk, articles):
        caveats.append(f"The desk has filed {filed:,} of these texts, so the model may have learned their answers.")
    assessment = assess(adviser.version.model, examples, suggested)
    return Scorecard(f"Version {adviser.version.number}", assessment, _named(assessment, adviser.tree.paths), caveats)


def cross_validate(desk: Desk, corpus: Corpus, folds: int, by_date: bool, progress: Progress) -> Scorecard:
    """Nothing is stored."""
    from classifier import evaluation

    require_examples(corpus)
    try:
        assessment = evaluation.cross_validate(
            corpus.examples, corpus.categories, settings_of(desk), folds, progress, by_date=by_date
        )
    except ClassifierError as problem:
        raise Refusal(str(problem)) from problem
    return Scorecard(f"An estimate by {assessment.method}", assessment, _named(assessment, tree_of(desk).paths))


def _named(assessment: "Assessment", names: Mapping[str, str]) -> list[tuple[str, Tally]]:
    named = [(names.get(key, key), tally) for key, tally in assessment.evaluation.categories.items()]
    return sorted(named, key=lambda row: (-row[1].examples, row[0]))


def _count_filed(desk: Desk, articles: Sequence[IncomingArticle]) -> int:
    filed = set(desk.articles.filter(status=Status.REVIEWED).values_list("content_hash", flat=True))
    return sum(content_hash(article.title, article.body) in filed for article in articles)
