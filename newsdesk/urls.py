from django.urls import include, path

urlpatterns = [
    path("", include("newsdesk.core.urls")),
    path("", include("newsdesk.taxonomy.urls")),
    path("", include("newsdesk.review.urls")),
    path("", include("newsdesk.learning.urls")),
    path("", include("newsdesk.exchange.urls")),
    path("", include("newsdesk.api.urls")),
]
handler500 = "newsdesk.core.views.health.server_error"
