"""The API as a whole: its routers, and one form for every error."""

from collections.abc import Callable
from functools import wraps
from json import JSONDecodeError
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, Throttled, ValidationError

from newsdesk.api.authentication import Bearer
from newsdesk.api.bodies import ERRORS_LISTED, BadArticles
from newsdesk.api.deciding import Conflict
from newsdesk.api.endpoints import articles, categories, changes, suggestions
from newsdesk.api.models import TokenRole
from newsdesk.core.access import Access
from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers.limits import MB

api = NinjaAPI(
    title="Newsdesk API",
    version="1",
    description="Every call needs a token, which admins make under Manage → API tokens. The token decides the desk. "
    "An error is a JSON object whose `detail` says what is wrong.",
    urls_namespace="api",
    auth=Bearer(TokenRole.READER),
    docs_url=None,
    docs_decorator=Access.PUBLIC,
)
for endpoints in (articles, suggestions, changes, categories):
    api.add_router("", endpoints.router)


def _problem(status: int, detail: str, headers: dict[str, str] | None = None, **more: Any) -> JsonResponse:
    return JsonResponse({"detail": detail, **more}, status=status, headers=headers)


@Access.TOKEN
@csrf_exempt
def no_such_call(request: HttpRequest, unknown: str = "") -> JsonResponse:
    return _problem(404, "There is no such call. /api/v1/docs lists them all; none ends in a slash.")


def with_json_errors(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """django-ninja answers a wrong method, and the API's own root, before any exception handler is asked."""

    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except Http404:
            return no_such_call(request)
        if response.status_code == 405:
            return _problem(405, f"This address takes only {response['Allow']}.", {"Allow": response["Allow"]})
        return response

    return answer


@api.exception_handler(HttpError)
def _failed(request: HttpRequest, error: HttpError) -> JsonResponse:
    if isinstance(cause := error.__cause__, JSONDecodeError):
        return _problem(400, f"The body is not valid JSON at line {cause.lineno}, character {cause.colno}.")
    return _problem(error.status_code, str(error))


@api.exception_handler(AuthenticationError)
def _unknown_caller(request: HttpRequest, error: AuthenticationError) -> JsonResponse:
    is_missing = error.message == AuthenticationError().message
    detail = "Send a token in the header `Authorization: Bearer TOKEN`." if is_missing else error.message
    return _problem(401, detail, {"WWW-Authenticate": "Bearer"})


@api.exception_handler(Throttled)
def _too_often(request: HttpRequest, error: Throttled) -> JsonResponse:
    detail = f"This token has used up its requests for this minute. Try again in {error.wait} s."
    return _problem(429, detail, {"Retry-After": str(error.wait)})


@api.exception_handler(RequestDataTooBig)
def _too_large(request: HttpRequest, error: RequestDataTooBig) -> JsonResponse:
    return _problem(413, f"The request is over {settings.DATA_UPLOAD_MAX_MEMORY_SIZE / MB:g} MB, which is the limit.")


@api.exception_handler(ValidationError)
def _malformed(request: HttpRequest, error: ValidationError) -> JsonResponse:
    faults = (
        f"{'.'.join(map(str, fault['loc'][2:] or fault['loc']))}: {fault['msg']}."
        for fault in error.errors[:ERRORS_LISTED]
    )
    return _problem(422, " ".join(faults))


@api.exception_handler(BadArticles)
def _bad_articles(request: HttpRequest, error: BadArticles) -> JsonResponse:
    return _problem(422, str(error), errors=error.errors)


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Refusal) -> JsonResponse:
    return _problem(409 if isinstance(refusal, Conflict) else 422, str(refusal))
