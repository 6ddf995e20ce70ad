"""Writing advice down as an article's current suggestions."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import OuterRef, Subquery

from newsdesk.articles.models import Article
from newsdesk.core import bulk
from newsdesk.suggesting.advice import Advice, Adviser
from newsdesk.suggesting.models import Suggestion, SuggestionSet


@transaction.atomic(savepoint=False)
def replace(adviser: Adviser, answers: Mapping[Article, Advice | str]) -> list[SuggestionSet]:
    """An answer that is a sentence says why there is no advice. Earlier sets stay only if someone judged them."""
    earlier = SuggestionSet.objects.filter(article__in=answers, is_current=True)
    earlier.filter(was_judged=False).only("pk").delete()
    earlier.update(is_current=False)
    sets = bulk.insert(
        _set_for(article, answer, adviser)
        for article, answer in answers.items()
        if adviser.version or isinstance(answer, str) or answer.prediction.suggestions
    )
    bulk.insert(
        Suggestion(
            suggestion_set=stored,
            category_id=suggestion.category,
            confidence=suggestion.confidence,
            best_guess=suggestion.best_guess,
            by_keywords=suggestion.rule.written_by_desk,
            words=list(suggestion.words),
            rule=suggestion.rule.to_dict(),
        )
        for stored in sets
        if isinstance(answer := answers[stored.article], Advice)
        for suggestion in answer.prediction.suggestions
    )
    current = SuggestionSet.objects.filter(article=OuterRef("pk"), is_current=True)
    Article.objects.filter(pk__in=[a.pk for a in answers]).update(certainty=Subquery(current.values("certainty")))
    return sets


def _set_for(article: Article, answer: Advice | str, adviser: Adviser) -> SuggestionSet:
    version_id = adviser.version.version_id if adviser.version else None
    stored = SuggestionSet(article=article, model_version_id=version_id, content_hash=article.content_hash)
    if isinstance(answer, str):
        stored.failure = answer
    else:
        stored.certainty = answer.prediction.certainty
        stored.alternatives = [alternative.to_dict() for alternative in answer.prediction.alternatives]
        stored.off_topic = answer.off_topic.to_dict() if answer.off_topic else None
    return stored
