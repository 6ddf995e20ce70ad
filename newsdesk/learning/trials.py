"""Testing a candidate against the live model."""

import math
from collections.abc import Sequence, Set

from django.db.models import Q
from django.db.models.functions import Coalesce

import classifier
from classifier import Example, Scores, Settings
from classifier.estimates import score
from classifier.inputs import Progress
from newsdesk.core.models import Desk
from newsdesk.learning.comparison import Comparison, Result
from newsdesk.learning.examples import DeskCorpus
from newsdesk.review.models import Decision, Method
from newsdesk.suggesting.advice import overrides_for
from newsdesk.suggesting.versions import LoadedVersion
from newsdesk.taxonomy.tree import Tree

MIN_HELD_OUT = 50
MAX_HELD_OUT = 2000
NORMAL_95 = 1.96


def unseen_rows(desk: Desk, corpus: DeskCorpus, last_seen_decision_id: int) -> list[int]:
    """The examples to test on: the newer half of those that the live model never saw, or none if they are too few.

    The older half stays with the candidate, so that what it learned from the new decisions is tested too.
    """
    newest = {
        corpus.examples[row].group: row
        for row, origin in enumerate(corpus.origins)
        if origin.decision_id > last_seen_decision_id and origin.method in (Method.SINGLE, Method.IMPORTED)
    }
    recent = sorted(newest.values())[-2 * MAX_HELD_OUT :]
    groups = [corpus.examples[row].group for row in recent]
    # A revised decision is new, but its article is not; nor is a new copy of an old story.
    earlier = Decision.objects.filter(pk__lte=last_seen_decision_id).exclude(method=Method.AUTOMATIC)
    seen = earlier.filter(Q(article__in=desk.articles.filter(duplicate_of__in=groups)) | Q(article__in=groups))
    seen_groups = set(map(str, seen.values_list(Coalesce("article__duplicate_of", "article"), flat=True)))
    unseen = [row for row in recent if corpus.examples[row].group not in seen_groups]
    return unseen[-max(MIN_HELD_OUT, len(unseen) // 2) :] if len(unseen) >= MIN_HELD_OUT else []


def on_held_out(
    live: LoadedVersion,
    corpus: DeskCorpus,
    rows: Sequence[int],
    settings: Settings,
    tree: Tree,
    progress: Progress,
) -> Comparison:
    """Fit a stand-in for the candidate without these examples or their duplicates, and test both models on them."""
    tested = [corpus.examples[row] for row in rows]
    groups = {example.group for example in tested}
    rest = [example for example in corpus.examples if example.group not in groups]
    stand_in = classifier.train(rest, corpus.categories, settings, progress)
    truth = [example.categories for example in tested]
    by_live, by_candidate = (_suggested(model, tested, tree) for model in (live.model, stand_in))
    pulls = zip(_pulls(truth, by_live, settings.beta), _pulls(truth, by_candidate, settings.beta), strict=True)
    return Comparison(
        live.number,
        len(tested),
        _result(score(truth, by_live), settings.beta),
        _result(score(truth, by_candidate), settings.beta),
        margin=NORMAL_95 * math.hypot(*(theirs - ours for theirs, ours in pulls)),
    )


def by_cross_validation(live: LoadedVersion, candidate: "classifier.Model", corpus: DeskCorpus) -> Comparison:
    assert candidate.out_of_fold, "the candidate was just trained"
    beta, truth = candidate.settings.beta, [example.categories for example in corpus.examples]
    error = math.hypot(*_pulls(truth, _known(candidate.out_of_fold.suggested_keys(), corpus.examples), beta))
    # The live model's estimate is as noisy as the candidate's would be on that many examples.
    live_error = error * math.sqrt(len(truth) / max(1, live.model.estimate.articles))
    return Comparison(
        live.number,
        0,
        _result(live.model.estimate, beta),
        _result(candidate.estimate, beta),
        margin=NORMAL_95 * math.hypot(error, live_error),
    )


def _suggested(model: "classifier.Model", examples: Sequence[Example], tree: Tree) -> list[Set[str]]:
    overrides = overrides_for(tree, tuple(category.key for category in model.categories))
    predictions = model.suggest([example.document for example in examples], overrides)
    return _known([{made.category for made in each.suggestions} for each in predictions], examples)


def _known(suggested: Sequence[Set[str]], examples: Sequence[Example]) -> list[Set[str]]:
    return [keys - example.unknown for keys, example in zip(suggested, examples, strict=True)]


def _result(scores: Scores, beta: float) -> Result:
    precision, recall = scores.micro.precision, scores.micro.recall
    f_measure = (1 + beta**2) * precision * recall / (beta**2 * precision + recall) if precision else 0
    return Result(precision, recall, scores.exact, f_measure)


def _pulls(truth: Sequence[Set[str]], suggested: Sequence[Set[str]], beta: float) -> list[float]:
    """How far each article moves the F-measure. Their root sum of squares is its standard error (the delta method)."""
    hits = [(1 + beta**2) * len(true & said) for true, said in zip(truth, suggested, strict=True)]
    sizes = [beta**2 * len(true) + len(said) for true, said in zip(truth, suggested, strict=True)]
    total = sum(sizes) or 1
    f_measure = sum(hits) / total
    return [(hit - f_measure * size) / total for hit, size in zip(hits, sizes, strict=True)]
