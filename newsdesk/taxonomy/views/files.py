"""Importing and exporting the tree. The browser keeps the file between preview and import, so nothing is stored."""

import codecs
import hashlib
import io

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET
from django_htmx.http import HttpResponseClientRedirect

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.exchange.vocabularies.reading import MAX_BYTES, read_vocabulary
from newsdesk.exchange.vocabularies.writing import FORMATS
from newsdesk.taxonomy.changes import TreeChanged
from newsdesk.taxonomy.forms import PreviewedForm
from newsdesk.taxonomy.importing import draft_import, import_vocabulary
from newsdesk.taxonomy.tree import tree_of
from newsdesk.taxonomy.views.previews import preview_of


@Access.ADMINS
def import_categories(request: DeskRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "taxonomy/import.html", {"max_megabytes": MAX_BYTES // 2**20})
    upload = request.FILES.get("file")
    content = upload.read(MAX_BYTES + 1) if upload else request.POST.get("text", "").encode("utf-8-sig")
    if not upload and not request.POST.get("text", "").strip():
        return HttpResponse()
    context: dict[str, object] = {"stamp": request.desk.tree_stamp}
    try:
        vocabulary = read_vocabulary(io.BytesIO(content), request.POST.get("language") or request.desk.language)
        context["vocabulary"] = vocabulary
        context["previewed"] = digest = hashlib.sha256(content + vocabulary.language.encode()).hexdigest()
        if "save" in request.POST and request.POST.get("previewed") == digest:
            stamp, name = PreviewedForm(request.POST).seen_stamp(), str(upload or "a typed list")
            try:
                imported = import_vocabulary(request.desk, vocabulary, name, request.user, seen_stamp=stamp)
                messages.success(request, f"{imported.summary}.")
                return HttpResponseClientRedirect(reverse("categories"))
            except TreeChanged as changed:
                context["warning"] = str(changed)
        draft, imported = draft_import(request.desk, vocabulary)
        context |= {"imported": imported, "preview": preview_of(draft)}
    except Refusal as refusal:
        context["problem"] = str(refusal)
    return render(request, "taxonomy/import_preview.html", context)


@Access.ADMINS
@require_GET
def export_categories(request: DeskRequest) -> HttpResponse:
    if not (chosen := FORMATS.get(request.GET.get("format", "csv"))):
        raise Http404
    content = chosen.write(tree_of(request.desk), request.desk.language)
    disposition = content_disposition_header(True, f"categories.{chosen.extension}")
    # Without the mark, Excel takes UTF-8 for the local code page.
    mark = codecs.BOM_UTF8 if chosen.extension == "csv" and not content.isascii() else b""
    return HttpResponse(mark + content, chosen.content_type, headers={"Content-Disposition": disposition})
