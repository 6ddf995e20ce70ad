"""An uploaded file's way through preview and import, as background jobs."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO
from uuid import uuid4

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from newsdesk.core import jobs
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.core.running import Run
from newsdesk.exchange.imports.importing import store_rows
from newsdesk.exchange.imports.preview import make_preview
from newsdesk.exchange.imports.spool import spooling
from newsdesk.exchange.imports.summary import summary
from newsdesk.exchange.imports.survey import provide_categories, survey
from newsdesk.exchange.models import Import, UploadPart
from newsdesk.exchange.readers.limits import MB

UPLOAD_BYTES = 500 * MB
KEPT_FOR = timedelta(days=30)
CHECK_JOB, IMPORT_JOB, UNDO_JOB = "check import", "import articles", "undo import"
# A file this small is previewed sooner than a job's progress bar could be drawn.
_CHECKED_AT_ONCE = MB


def take_upload(desk: Desk, file: UploadedFile, by: User) -> Import:
    if (file.size or 0) > UPLOAD_BYTES:
        raise Refusal(
            f"The file is over {UPLOAD_BYTES // MB} MB. Pack it with gzip, or use the import_articles command."
        )
    run = Import.objects.create(desk=desk, name=file.name or "upload", user_name=str(by))
    while content := file.read(4 * MB):
        UploadPart.objects.create(run=run, content=content)
    run.size = file.size
    run.save(update_fields=["size"])
    check(run, by)
    return run


def check(run: Import, by: User) -> None:
    """Make the preview for the import's present choices."""
    if (run.size or 0) > _CHECKED_AT_ONCE:
        queue(run, CHECK_JOB, by)
    else:
        with _uploaded(run) as file:
            run.preview, run.job = make_preview(run, file), None
        run.save(update_fields=["preview", "job"])


@transaction.atomic
def queue(run: Import, job_name: str, by: User) -> None:
    run.job = jobs.queue(run.desk, job_name, lane=f"import {run.pk}", by=by, import_id=run.pk)
    run.save(update_fields=["job"])


def check_job(job: Run, import_id: int) -> None:
    run = job.desk.imports.get(pk=import_id)
    with _uploaded(run) as file:
        run.preview = make_preview(run, file, lambda rows: job.report(0, f"Checked {rows:,} rows"))
    run.save(update_fields=["preview"])


def import_job(job: Run, import_id: int) -> str:
    run = job.desk.imports.get(pk=import_id)
    if run.state == Import.State.DONE:
        return summary(run)
    with _uploaded(run) as file, spooling() as spool:
        found = survey(run, file, spool, lambda rows: job.report(0, f"Checked {rows:,} rows"))
        if run.is_pending:
            run.rejected_rows.all().delete()
            run.batch, run.rows_done, run.counts, run.skipped = uuid4(), 0, {}, {}
            run.created_categories = provide_categories(
                run.desk, [found], create=run.create_categories, by=job.job.requested_by
            )
        store_rows(
            run, spool.take(found.rows), lambda rows: job.report(rows / found.rows, f"{rows:,} of {found.rows:,} rows")
        )
    return summary(run)


def forget_old_files() -> None:
    """Drop uploaded files after a while. The record of an import stays, so that it can still be undone."""
    old = Import.objects.filter(created__lt=timezone.now() - KEPT_FOR).exclude(job__isnull=False, job__finished=None)
    old.update(size=None)
    for pk in list(UploadPart.objects.filter(run__in=old).values_list("pk", flat=True)):
        UploadPart.objects.filter(pk=pk).delete()
    old.filter(state=Import.State.DRAFT).delete()


@contextmanager
def _uploaded(run: Import) -> Iterator[IO[bytes]]:
    if run.size is None:
        raise Refusal("The file is not kept here. Upload it again.")
    with TemporaryFile() as file:
        for pk in list(run.parts.order_by("pk").values_list("pk", flat=True)):
            file.write(UploadPart.objects.get(pk=pk).content)
        yield file
