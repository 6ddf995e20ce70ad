from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from newsdesk.core import jobs
from newsdesk.core.access import Access, DeskRequest


@Access.ADMINS
@require_GET
def job_list(request: DeskRequest) -> HttpResponse:
    page = Paginator(request.desk.jobs.select_related("requested_by").order_by("-pk"), 50)
    return render(request, "core/jobs.html", {"page": page.get_page(request.GET.get("page"))})


@Access.ADMINS
@require_GET
def job_progress(request: DeskRequest, job_id: int) -> HttpResponse:
    """The progress bar that a page polls. When the job has ended, that page reloads to show the result."""
    job = get_object_or_404(request.desk.jobs, pk=job_id)
    if not request.htmx:
        return redirect("jobs")
    return render(request, "core/job_progress.html", {"job": job}) if job.is_open else HttpResponseClientRefresh()


@Access.ADMINS
@require_POST
def cancel_job(request: DeskRequest, job_id: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(request.desk.jobs, pk=job_id))
    return HttpResponseClientRefresh() if request.htmx else redirect("jobs")
