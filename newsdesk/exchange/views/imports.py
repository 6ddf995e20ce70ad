from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.exchange.exports.formats import blocks
from newsdesk.exchange.imports import labels, uploads
from newsdesk.exchange.imports.forms import ChoicesForm, UploadForm
from newsdesk.exchange.imports.preview import categories_used, missing_categories
from newsdesk.exchange.imports.rejected import rejected_rows_csv
from newsdesk.exchange.imports.summary import listed, summary
from newsdesk.exchange.imports.undoing import undo_summary
from newsdesk.exchange.models import Import
from newsdesk.exchange.readers.limits import MB
from newsdesk.exchange.views.exports import download
from newsdesk.taxonomy.tree import tree_of

ROWS_SHOWN = 20


@Access.ADMINS
@require_http_methods(["GET", "POST"])
def imports(request: DeskRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        return redirect("import", uploads.take_upload(request.desk, form.cleaned_data["file"], request.user).pk)
    runs = request.desk.imports.select_related("job").defer("preview")
    page = Paginator(runs, 25).get_page(request.GET.get("page"))
    return render(request, "exchange/imports.html", {"form": form, "page": page, "limit": uploads.UPLOAD_BYTES // MB})


@Access.ADMINS
@require_GET
def import_page(request: DeskRequest, import_id: int) -> HttpResponse:
    run = _import(request, import_id)
    context: dict[str, Any] = {"run": run}
    if run.is_pending and run.size is not None and not run.is_busy:
        tree, preview = tree_of(request.desk), run.preview or {}
        context |= {
            "form": ChoicesForm(instance=run),
            "preview": preview,
            "skipped": listed(preview.get("skipped", {})),
            "missing": missing_categories(run, tree),
            "ambiguities": labels.ambiguities(tree, categories_used(run))[:ROWS_SHOWN],
            "tree_is_empty": not tree.nodes,
        }
    if run.state == Import.State.UNDONE:
        context["summary"] = undo_summary(run)
    elif not run.is_pending:
        context |= {"summary": summary(run), "rejected": run.rejected_rows.order_by("pk").defer("cells")[:ROWS_SHOWN]}
    return render(request, "exchange/import.html", context)


@Access.ADMINS
@require_POST
def choose(request: DeskRequest, import_id: int) -> HttpResponse:
    """Save the choices, then start the import or show the preview for them."""
    run = _idle_import(request, import_id)
    if run.is_pending:
        form = ChoicesForm(request.POST, instance=run)
        if not form.is_valid():
            raise Refusal("The page is out of date, so the choices were not saved. Reload it.")
        form.save()
        if "start" in request.POST:
            uploads.queue(run, uploads.IMPORT_JOB, request.user)
        elif form.changed_data != ["create_categories"]:
            uploads.check(run, request.user)
    elif run.state == Import.State.STARTED:
        uploads.queue(run, uploads.IMPORT_JOB, request.user)
    return redirect("import", run.pk)


@Access.ADMINS
@require_POST
def undo(request: DeskRequest, import_id: int) -> HttpResponse:
    run = _idle_import(request, import_id)
    if not run.is_pending:
        uploads.queue(run, uploads.UNDO_JOB, request.user)
    return redirect("import", run.pk)


@Access.ADMINS
@require_POST
def discard(request: DeskRequest, import_id: int) -> HttpResponse:
    run = _idle_import(request, import_id)
    if not run.is_pending:
        raise Refusal("This file has been imported. Undo the import first.")
    run.delete()
    messages.success(request, f"“{run.name}” was discarded.")
    return redirect("imports")


@Access.ADMINS
@require_GET
def rejected_rows(request: DeskRequest, import_id: int) -> StreamingHttpResponse:
    return download(blocks(rejected_rows_csv(_import(request, import_id))), "rejected-rows", "csv")


def _import(request: DeskRequest, import_id: int) -> Import:
    return get_object_or_404(request.desk.imports.select_related("job"), pk=import_id)


def _idle_import(request: DeskRequest, import_id: int) -> Import:
    run = _import(request, import_id)
    if run.is_busy:
        raise Refusal("This import is busy. Wait for it to finish, or cancel it.")
    return run
