"""Storing a file's articles and their labels, in short transactions that can be resumed."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

from django.db import transaction

from newsdesk.articles import intake
from newsdesk.articles.arrivals import Arrival, arrival
from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.intake import Outcome, Receipt
from newsdesk.articles.models import Status
from newsdesk.articles.pending import request_suggestions
from newsdesk.core import bulk, events
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.exchange.imports import labels
from newsdesk.exchange.imports.spool import spooling
from newsdesk.exchange.imports.survey import provide_categories, survey
from newsdesk.exchange.models import Import, ImportedArticle, RejectedRow
from newsdesk.exchange.readers import BadRow, Result, Row
from newsdesk.review.decisions import Verdict, decide_many
from newsdesk.review.models import Decision, Method
from newsdesk.taxonomy.tree import SEPARATOR, Tree, tree_of

# On SQLite every editor waits for a batch's transaction.
BATCH_ROWS = 200
BATCH_CHARACTERS = 2_000_000


def import_file(
    desk: Desk, stream: IO[bytes], name: str, *, for_review: bool = False, create_categories: bool = False
) -> Import:
    """Check a file, give the tree its categories, and store it."""
    run = Import(desk=desk, name=name, for_review=for_review, create_categories=create_categories)
    with spooling() as spool:
        found = survey(run, stream, spool)
        run.created_categories = provide_categories(desk, [found], create=create_categories)
        store_rows(run, spool.take(found.rows))
    return run


def store_rows(run: Import, rows: Iterable[Result], on_rows: Callable[[int], None] = lambda rows: None) -> None:
    """Store a file that has been surveyed, from the row at which an earlier attempt stopped."""
    run.state = Import.State.STARTED
    run.save()
    labelled: set[int] = set()
    for results in _batches(islice(rows, run.rows_done, None)):
        _store_batch(run, results, labelled)
        on_rows(run.rows_done)
    run.state = Import.State.DONE
    run.save(update_fields=["state"])


def _batches(results: Iterable[Result]) -> Iterator[list[Result]]:
    batch, size = [], 0
    for result in results:
        batch.append(result)
        size += len(result.article.body) if isinstance(result, Row) else 0
        if len(batch) == BATCH_ROWS or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _store_batch(run: Import, results: Sequence[Result], labelled: set[int]) -> None:
    tree = tree_of(run.desk)
    arrivals, keys, bad_rows = [], [], []
    counts, skipped = Counter(run.counts), Counter(run.skipped)
    for result in results:
        if isinstance(result, Row):
            try:
                keys.append(_category_keys(tree, result.article, run))
                arrivals.append(arrival(run.desk, result.article))
            except Refusal as problem:
                bad_rows.append(BadRow(result.line, str(problem), _cells(result.article)))
        elif isinstance(result, BadRow):
            bad_rows.append(result)
        else:
            skipped[result.what] += 1
    with transaction.atomic():
        _claim(run, len(results))
        receipts, log = intake.store(run.desk, intake.FILE_CHANNEL, arrivals)
        _leave_traces(run, receipts)
        RejectedRow.objects.bulk_create(
            RejectedRow(run=run, line=row.line, reason=row.reason, cells=json.dumps(row.values)) for row in bad_rows
        )
        verdicts = _verdicts(run, tree, list(zip(arrivals, keys, receipts, strict=True)), labelled)
        filed = {verdict.article_id for group in verdicts.values() for verdict in group}
        request_suggestions(pk for pk in intake.in_need_of_suggestions(receipts) if pk not in filed)
        counts.update(receipt.outcome.value for receipt in receipts)
        counts.update(filed=len(filed), rejected=len(bad_rows))
        run.counts, run.skipped = dict(counts), dict(skipped)
        run.save(update_fields=["counts", "skipped"])
        events.append(log)
        for method, group in verdicts.items():
            decide_many(run.desk, group, None, method, run.batch)


def _claim(run: Import, rows: int) -> None:
    unmoved = Import.objects.filter(pk=run.pk, state=Import.State.STARTED, rows_done=run.rows_done)
    if not unmoved.update(rows_done=run.rows_done + rows):
        raise Refusal("The import was undone, or taken over by another worker, while it ran.")
    run.rows_done += rows


def _category_keys(tree: Tree, item: IncomingArticle, run: Import) -> list[str]:
    keys = labels.keys_for(tree, labels.labels_of(item, for_review=run.for_review))
    if keys is None:
        raise Refusal("One of the article's categories is not in the tree.")
    return keys


def _verdicts(
    run: Import, tree: Tree, rows: Sequence[tuple[Arrival, list[str], Receipt]], labelled: set[int]
) -> dict[Method, list[Verdict]]:
    """The file's labels, for articles that no person here has decided and that do not have them yet."""
    known = [receipt.article.pk for _, _, receipt in rows if receipt.article.status != Status.WAITING]
    standing = {d.article_id: d for d in Decision.objects.filter(article_id__in=known, is_current=True)}
    chosen: dict[int, tuple[Method, Verdict]] = {}
    for one, keys, receipt in rows:
        article, status = receipt.article, labels.status_wanted(one.item, for_review=run.for_review)
        if status == Status.WAITING or Status.WITHDRAWN in (status, article.status):
            continue
        # Of several rows about one article, the first with its current text counts, on every run.
        if one.content_hash != article.content_hash or (
            article.pk in labelled and receipt.outcome is Outcome.UNCHANGED
        ):
            continue
        labelled.add(article.pk)
        method = Method.AUTOMATIC if status == Status.AUTO_FILED else Method.IMPORTED
        verdict = Verdict(article.pk, article.version, keys, rejected=status == Status.REJECTED)
        if _supersedes(verdict, method, standing.get(article.pk), tree):
            chosen[article.pk] = method, verdict
    by_method: dict[Method, list[Verdict]] = {}
    for method, verdict in chosen.values():
        by_method.setdefault(method, []).append(verdict)
    return by_method


def _supersedes(verdict: Verdict, method: Method, standing: Decision | None, tree: Tree) -> bool:
    if standing is None:
        return True
    if method != Method.IMPORTED or standing.method not in (Method.IMPORTED, Method.AUTOMATIC):
        return False
    same = standing.rejected == verdict.rejected and tree.labels(standing.categories) == tree.labels(verdict.categories)
    return standing.method == Method.AUTOMATIC or not same


def _leave_traces(run: Import, receipts: Sequence[Receipt]) -> None:
    """Note what an undo must remove or change back."""
    bulk.insert_values(
        ImportedArticle,
        ("run_id", "article_id", "before", "content_hash"),
        (
            (run.pk, receipt.article.pk, receipt.before or None, receipt.article.content_hash)
            for receipt in receipts
            if receipt.is_new or receipt.before
        ),
    )


def _cells(item: IncomingArticle) -> tuple[tuple[str, str], ...]:
    cells = {
        "id": item.external_id,
        "title": item.title,
        "body": item.body,
        "source": item.source,
        "published": item.published.isoformat() if item.published else "",
        "url": item.url,
        "categories": "; ".join(map(SEPARATOR.join, item.categories)),
        "kind": item.kind,
        "status": item.status,
        "key": item.key,
        "embargoed_until": item.embargoed_until.isoformat() if item.embargoed_until else "",
    }
    return tuple((name, value) for name, value in cells.items() if value)
