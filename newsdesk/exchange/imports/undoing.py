"""Taking an import back. Whatever people have decided or edited since is kept."""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from newsdesk.articles.duplicates import regroup_without
from newsdesk.articles.models import Article
from newsdesk.articles.revising import revert
from newsdesk.core import events
from newsdesk.core.locks import lock
from newsdesk.core.models import Event, User
from newsdesk.core.running import Run
from newsdesk.core.wording import counted
from newsdesk.exchange.models import Import, ImportedArticle
from newsdesk.review import decisions
from newsdesk.review.models import Decision, Filing, Method
from newsdesk.taxonomy import changes
from newsdesk.taxonomy.models import Action

BATCH_SIZE = 200


def undo_job(job: Run, import_id: int) -> str:
    run = job.desk.imports.get(pk=import_id)
    undo_import(run, job.job.requested_by, lambda share: job.report(share, "Taking the import back"))
    return undo_summary(run)


def undo_import(run: Import, by: User | None, on_progress: Callable[[float], None] = lambda share: None) -> None:
    """Safe to run again after a crash: each batch removes its own traces."""
    run.state = Import.State.UNDOING
    run.save(update_fields=["state"])
    total = run.touched.count()
    done = 0
    # The latest first, so that an article that the file revised twice goes back through both.
    while traces := list(run.touched.order_by("-pk")[:BATCH_SIZE]):
        _take_back(run, traces, by)
        done += len(traces)
        on_progress(done / total)
    of_import = Decision.objects.filter(batch=run.batch, voided=None)
    while ids := list(of_import.values_list("pk", flat=True)[:BATCH_SIZE]):
        with transaction.atomic():
            # One that a person has since overruled must not come back if they undo theirs.
            of_import.filter(pk__in=ids, is_current=False).update(voided=timezone.now())
            decisions.undo(run.desk, ids, by)
    _remove_unused_categories(run, by)
    run.state = Import.State.UNDONE
    run.save(update_fields=["state"])


def undo_summary(run: Import) -> str:
    kept = run.counts.get("kept", 0)
    return f"{counted(run.counts.get('removed', 0), 'article')} removed" + (
        f"; {kept:,} kept because of later decisions or changes." if kept else "."
    )


@transaction.atomic
def _take_back(run: Import, traces: Sequence[ImportedArticle], by: User | None) -> None:
    lock(run.desk_id, "intake")
    found = Article.objects.filter(pk__in=[trace.article_id for trace in traces])
    articles = found.select_for_update().order_by("pk").defer("title", "body").in_bulk()
    spoken_for = _spoken_for(run, list(articles))
    added = {trace.article_id for trace in traces if trace.before is None}
    log = []
    for trace in traces:
        if trace.before is not None and trace.article_id not in spoken_for:
            log += _restore(run, trace)
    removed = added - spoken_for
    for pk in sorted(removed):
        article = articles[pk]
        log.append(
            events.event(
                run.desk_id, "article.deleted", article_id=pk, actor=by, key=article.key, id=article.external_id
            )
        )
    ImportedArticle.objects.filter(pk__in=[trace.pk for trace in traces]).delete()
    regroup_without(removed)
    Article.objects.filter(pk__in=removed).only("pk").delete()
    run.counts["removed"] = run.counts.get("removed", 0) + len(removed)
    run.counts["kept"] = run.counts.get("kept", 0) + len(added - removed)
    run.save(update_fields=["counts"])
    events.append(log)


def _spoken_for(run: Import, ids: list[int]) -> set[int]:
    """Articles that a person, or a later import, has decided or changed since."""
    later = Decision.objects.filter(article_id__in=ids, voided=None, created__gte=run.created)
    decided = later.exclude(Q(batch=run.batch) | Q(method=Method.AUTOMATIC))
    changed = ImportedArticle.objects.filter(article_id__in=ids, run_id__gt=run.pk)
    return {
        *decided.values_list("article_id", flat=True),
        *changed.values_list("article_id", flat=True),
        *Article.objects.filter(pk__in=ids, tidied=True).values_list("pk", flat=True),
    }


def _restore(run: Import, trace: ImportedArticle) -> list[Event]:
    article = Article.objects.get(pk=trace.article_id)
    happened = revert(article, trace.before or {}) if article.content_hash == trace.content_hash else []
    return [events.event(run.desk_id, f"article.{what}", article_id=article.pk) for what in happened]


def _remove_unused_categories(run: Import, by: User | None) -> None:
    # A model that has learned them would be left without its categories.
    if not run.created_categories or run.desk.model_versions.filter(created__gte=run.created).exists():
        return
    with changes.drafting(run.desk) as draft:
        filings = Filing.objects.filter(category__in=run.created_categories)
        unused = set(run.created_categories) & draft.categories.keys()
        unused -= set(filings.values_list("category", flat=True).distinct())
        while needed := unused & {
            key
            for own, other in draft.categories.items()
            if own not in unused
            for key in (other.parent_id, other.merged_into_id)
        }:
            unused -= needed
        for key in unused:
            del draft.categories[key]
        changes.save(draft, Action.DELETE, f"Removed {counted(len(unused), 'category')} of an undone import", by)
