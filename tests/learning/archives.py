"""Filed articles in numbers, no two of them near-duplicates."""

import itertools
import random

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.intake import FILE_CHANNEL, receive
from newsdesk.articles.models import Article
from newsdesk.review.decisions import Verdict, decide_many
from newsdesk.review.models import Method
from newsdesk.suggesting.advice import Adviser
from tests.stories import BEATS

NOISE = ["".join(letters) for letters in itertools.product("bdfgkmp", "aiou", "lnrt", "oa")]


def story(words, number):
    chance = random.Random(number)
    told = chance.sample(words.split(), max(1, len(words.split()) - 1)) + chance.sample(NOISE, 8)
    chance.shuffle(told)
    return IncomingArticle(title=f"Report {number}", body=" ".join(told), external_id=f"report-{number}")


def receive_about(desk, words, count):
    first = Article.objects.count()
    return [each.article for each in receive(desk, FILE_CHANNEL, [story(words, first + n) for n in range(count)])]


def file_about(desk, words, categories, count, method=Method.SINGLE, user=None, **verdict):
    keys = [category.key for category in categories]
    verdicts = [Verdict(each.pk, each.version, keys, **verdict) for each in receive_about(desk, words, count)]
    return decide_many(desk, verdicts, user, method)


def file_beats(desk, categories, each=12, method=Method.IMPORTED):
    """Files the five beats in turns, so that any run of decisions holds them all."""
    stories = [(beat, words) for _ in range(each) for beat, words in BEATS.items()]
    first = Article.objects.count()
    receipts = receive(desk, FILE_CHANNEL, [story(words, first + n) for n, (_, words) in enumerate(stories)])
    verdicts = [
        Verdict(receipt.article.pk, receipt.article.version, [getattr(categories, beat).key])
        for receipt, (beat, _) in zip(receipts, stories, strict=True)
    ]
    return decide_many(desk, verdicts, None, method)


def suggested_for(desk, text):
    adviser = Adviser(desk)
    [prediction] = adviser.predict([IncomingArticle(body=text)])
    return [adviser.tree.nodes[each.category].name for each in prediction.suggestions if not each.best_guess]
