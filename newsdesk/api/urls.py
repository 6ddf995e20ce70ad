from django.urls import path
from django.views.generic import TemplateView

from newsdesk.api.application import api, no_such_call, with_json_errors
from newsdesk.api.views import tokens
from newsdesk.core.access import Access, rule_of

_endpoints = api.urls
for _route in _endpoints[0]:
    if _route.callback and not rule_of(_route.callback):
        _route.callback = Access.TOKEN(with_json_errors(_route.callback))

urlpatterns = [
    path("api/v1/docs", Access.PUBLIC(TemplateView.as_view(template_name="api/docs.html")), name="api-docs"),
    path("api/v1/", _endpoints),
    path("api/v1/<path:unknown>", no_such_call),
    path("manage/tokens/", tokens.token_list, name="tokens"),
    path("manage/tokens/<int:token_id>/revoke/", tokens.revoke_token, name="revoke-token"),
    path("manage/tokens/<int:token_id>/replace/", tokens.replace_token, name="replace-token"),
]
