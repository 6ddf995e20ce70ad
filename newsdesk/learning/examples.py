"""What a desk learns from: people's current decisions, under today's tree."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf

from django.db.models import Avg, F, Max, QuerySet
from django.db.models.functions import Coalesce, Length

from classifier import Category, Document, Example
from newsdesk.articles.models import Article, Source, Status
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.review.models import Decision, Method, RuledOut
from newsdesk.taxonomy.tree import Tree, tree_of

MAX_EXAMPLES = 100_000
# Fewer examples are taken where articles are long, so that memory stays bounded.
MAX_CHARACTERS = 300_000_000
LENGTH_SAMPLE = 500
READ_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class Corpus:
    examples: Sequence[Example]
    categories: Sequence[Category]


@dataclass(frozen=True, slots=True)
class Origin:
    """The decision behind an example."""

    article_id: int
    decision_id: int
    method: str


@dataclass(frozen=True, slots=True)
class DeskCorpus(Corpus):
    """A desk's examples, in the order in which they were decided."""

    origins: Sequence[Origin]
    last_decision_id: int


@dataclass(frozen=True, slots=True)
class _Labelled:
    origin: Origin
    categories: frozenset[str]
    unknown: frozenset[str]


def peoples_decisions(desk: Desk) -> QuerySet[Decision]:
    """Those that stand, rejections included."""
    return Decision.objects.filter(desk=desk, is_current=True).exclude(method=Method.AUTOMATIC)


def desk_examples(desk: Desk, limit: int = MAX_EXAMPLES) -> DeskCorpus:
    """Every reviewed article or, past the limit, the newest together with the rare categories' older ones."""
    last_decision_id = Decision.objects.aggregate(last=Max("pk", default=0))["last"]
    tree = tree_of(desk)
    decisions = peoples_decisions(desk).filter(pk__lte=last_decision_id, article__status=Status.REVIEWED)
    labelled = _label(decisions, tree, _ruled_out(desk))
    labelled = _within(min(limit, MAX_CHARACTERS // _usual_length(labelled)), labelled)
    texts = read_texts(desk, [each.origin.article_id for each in labelled])
    labelled = [each for each in labelled if each.origin.article_id in texts]
    examples = []
    for each in labelled:
        document, group = texts[each.origin.article_id]
        examples.append(Example(document, each.categories, each.unknown, group=group))
    return DeskCorpus(examples, categories_of(tree), [each.origin for each in labelled], last_decision_id)


def require_examples(corpus: Corpus) -> None:
    if not any(example.categories for example in corpus.examples):
        raise Refusal("There is nothing to learn from yet: import a labelled archive, or review some articles.")


def categories_of(tree: Tree) -> list[Category]:
    return [Category(node.key, node.name, node.parent_key) for node in tree.active]


def read_texts(desk: Desk, article_ids: Sequence[int]) -> dict[int, tuple[Document, str]]:
    """Each article's text, and the group that it shares with its duplicates."""
    sources = dict(Source.objects.filter(desk=desk).values_list("pk", "name"))
    texts = {}
    for start in range(0, len(article_ids), READ_AT_ONCE):
        articles = Article.objects.filter(pk__in=article_ids[start : start + READ_AT_ONCE])
        for pk, original, source, published, title, body in articles.values_list(
            "pk", "duplicate_of", "source", "published", "title", "body"
        ):
            texts[pk] = Document(title, body, sources.get(source, ""), published), str(original or pk)
    return texts


def _label(decisions: QuerySet[Decision], tree: Tree, ruled_out: Mapping[int, set[str]]) -> list[_Labelled]:
    # Equal sets are one object, or half a million examples would each hold their own.
    @cache
    def chosen_under(keys: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
        """Today's categories, and the parents of retired ones, about which nobody has spoken."""
        nodes = tree.labels(keys)
        bereft = frozenset(node.parent_key for node in nodes if node.retired and node.parent_key)
        return frozenset(node.key for node in nodes if not node.retired), bereft

    @cache
    def unknown_in(era: int, imported: bool, bereft: frozenset[str], answered: frozenset[str]) -> frozenset[str]:
        blind = {key for key, spans in blind_spans.items() if any(start <= eras[era] < end for start, end in spans)}
        return bereft.union(blind, used - archived if imported else ()) - answered

    columns = decisions.order_by("pk").values_list(
        "article", "pk", "method", Coalesce("judged_in_full", "created"), "categories"
    )
    rows = [
        (Origin(article_id, pk, method), judged.timestamp(), *chosen_under(tuple(keys)))
        for article_id, pk, method, judged, keys in columns.iterator(READ_AT_ONCE)
    ]
    imported = {origin.decision_id for origin, *_ in rows if origin.method == Method.IMPORTED}
    used = _keys_in(chosen for _, _, chosen, _ in rows)
    # An archive that never uses a category was filed without it, whenever it was imported.
    archived = _with_parents(_keys_in(row[2] for row in rows if row[0].decision_id in imported), tree)
    imported |= _amending_imports(decisions)
    blind_spans = {key: tree.blind_spans(key) for key in used}
    # Between two of these moments, editors had the same categories to choose from.
    eras = sorted({-inf, *(edge for spans in blind_spans.values() for span in spans for edge in span)})
    labelled = []
    for origin, judged, chosen, bereft in rows:
        era, answered = bisect_right(eras, judged) - 1, frozenset(ruled_out.get(origin.article_id, ()))
        labelled.append(_Labelled(origin, chosen, unknown_in(era, origin.decision_id in imported, bereft, answered)))
    return labelled


def _amending_imports(decisions: QuerySet[Decision]) -> set[int]:
    """Amendments that, for all but the amended categories, still rest on an archive's labels."""
    amendments = decisions.filter(
        method=Method.AMENDED,
        article__decisions__method=Method.IMPORTED,
        article__decisions__created=F("judged_in_full"),
    )
    return set(amendments.values_list("pk", flat=True))


def _ruled_out(desk: Desk) -> dict[int, set[str]]:
    """By article, the newer categories that someone has said it does not belong under."""
    answers = defaultdict(set)
    for article_id, key in RuledOut.objects.filter(category__desk=desk).values_list("article", "category"):
        answers[article_id].add(key)
    return answers


def _keys_in(label_sets: Iterable[frozenset[str]]) -> set[str]:
    return {key for labels in set(label_sets) for key in labels}


def _with_parents(keys: set[str], tree: Tree) -> set[str]:
    return keys | {tree.nodes[key].parent_key or key for key in keys}


def _usual_length(labelled: Sequence[_Labelled]) -> int:
    sample = [each.origin.article_id for each in labelled[:: len(labelled) // LENGTH_SAMPLE + 1]]
    return int(Article.objects.filter(pk__in=sample).aggregate(mean=Avg(Length("body")))["mean"] or 0) + 1


def _within(limit: int, labelled: list[_Labelled]) -> list[_Labelled]:
    """Half of the room is shared out equally among the categories, and the newest decisions fill the rest."""
    if len(labelled) <= limit:
        return labelled
    share = max(1, limit // 2 // max(1, len(_keys_in(each.categories for each in labelled))))
    kept = set(_newest_of_each_category(labelled, share))
    for row in reversed(range(len(labelled))):
        if len(kept) >= limit:
            break
        kept.add(row)
    return [labelled[row] for row in sorted(kept)]


def _newest_of_each_category(labelled: Sequence[_Labelled], share: int) -> Iterator[int]:
    taken: Counter[str] = Counter()
    for row in reversed(range(len(labelled))):
        if any(taken[key] < share for key in labelled[row].categories):
            taken.update(labelled[row].categories)
            yield row
