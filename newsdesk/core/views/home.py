from django.http import HttpResponse
from django.shortcuts import redirect

from newsdesk.core.access import Access, DeskRequest


@Access.EDITORS
def home(request: DeskRequest) -> HttpResponse:
    return redirect(f"{request.desk.prefix}/review/")
