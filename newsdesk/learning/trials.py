"""Testing a candidate against the live model."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace

from django.db.models import Q
from django.db.models.functions import Coalesce

import classifier
from classifier import Example, Scores, Settings
from classifier.estimates import score
from classifier.inputs import Progress
from newsdesk.core.models import Desk
from newsdesk.learning.comparison import Comparison, Result
from newsdesk.learning.examples import DeskCorpus
from newsdesk.learning.models import Report
from newsdesk.review.models import Decision, Method
from newsdesk.suggesting.advice import overrides_for
from newsdesk.suggesting.versions import LoadedVersion
from newsdesk.taxonomy.tree import Tree, tree_of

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
    groups = [int(group) for row in recent if (group := corpus.examples[row].group)]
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
    last_seen = Report.objects.get(pk=live.version_id).last_decision_id
    older = {
        example.group
        for example, origin in zip(corpus.examples, corpus.origins, strict=True)
        if origin.decision_id <= last_seen
    }
    pulls = zip(_pulls(truth, by_live, settings.beta), _pulls(truth, by_candidate, settings.beta), strict=True)
    return Comparison(
        live.number,
        len(tested),
        _result(score(truth, by_live), settings.beta),
        _result(score(truth, by_candidate), settings.beta),
        margin=NORMAL_95 * math.hypot(*(theirs - ours for theirs, ours in pulls)),
        on_older=_by_estimates(live, stand_in, rest, older, tree) if older else None,
    )


def by_cross_validation(live: LoadedVersion, candidate: "classifier.Model", corpus: DeskCorpus) -> Comparison:
    tree = tree_of(Desk.objects.get(model_versions=live.version_id))
    return _by_estimates(live, candidate, corpus.examples, {example.group for example in corpus.examples}, tree)


def _by_estimates(
    live: LoadedVersion, candidate: "classifier.Model", examples: Sequence[Example], groups: Set[str | None], tree: Tree
) -> Comparison:
    """The live model's estimate, against the candidate's on those of its examples that are in these groups.

    Only categories that both have learned count, or retiring an easy one would make every later version look worse.
    """
    assert candidate.out_of_fold, "the candidate was just trained"
    beta, estimate = candidate.settings.beta, live.model.estimate
    today = {key: node.key for key in estimate.categories if (node := tree.resolve(key)) and node.is_active}
    shared = set(today.values())
    rows = [row for row, example in enumerate(examples) if example.group in groups]
    out_of_fold = _known(candidate.out_of_fold.suggested_keys(), examples)
    truth, suggested = [examples[row].categories & shared for row in rows], [out_of_fold[row] & shared for row in rows]
    error = math.hypot(*_pulls(truth, suggested, beta))
    # The live model's estimate is as noisy as the candidate's would be on that many examples.
    live_error = error * math.sqrt(len(truth) / max(1, estimate.articles))
    return Comparison(
        live.number,
        0,
        _result(replace(estimate, categories={key: estimate.categories[key] for key in today}), beta),
        _result(score(truth, suggested), beta),
        margin=NORMAL_95 * math.hypot(error, live_error),
    )


def _suggested(model: "classifier.Model", examples: Sequence[Example], tree: Tree) -> list[Set[str]]:
    overrides = overrides_for(tree, tuple(category.key for category in model.categories))
    predictions = model.suggest([example.document for example in examples], overrides)
    return _known([{made.category for made in each.suggestions} for each in predictions], examples)


def _known(suggested: Sequence[Set[str]], examples: Sequence[Example]) -> list[Set[str]]:
    return [
        (keys - example.unknown) | (keys & example.categories)
        for keys, example in zip(suggested, examples, strict=True)
    ]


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
