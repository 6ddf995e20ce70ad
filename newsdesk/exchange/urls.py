from django.urls import path

from newsdesk.exchange.views import exports, imports, sources, webhooks

urlpatterns = [
    path("articles/export/", exports.export_articles, name="export-articles"),
    path("manage/import/", imports.imports, name="imports"),
    path("manage/import/<int:import_id>/", imports.import_page, name="import"),
    path("manage/import/<int:import_id>/choices/", imports.choose, name="import-choices"),
    path("manage/import/<int:import_id>/undo/", imports.undo, name="undo-import"),
    path("manage/import/<int:import_id>/discard/", imports.discard, name="discard-import"),
    path("manage/import/<int:import_id>/rejected.csv", imports.rejected_rows, name="rejected-rows"),
    path("manage/sources/", sources.source_list, name="sources"),
    path("manage/sources/add/", sources.edit_source, name="add-source"),
    path("manage/sources/import/", sources.import_opml, name="import-opml"),
    path("manage/sources/<int:feed_id>/", sources.edit_source, name="edit-source"),
    path("manage/sources/<int:feed_id>/poll/", sources.poll_source, name="poll-source"),
    path("manage/sources/<int:feed_id>/pause/", sources.pause_source, name="pause-source"),
    path("manage/sources/<int:feed_id>/remove/", sources.remove_source, name="remove-source"),
    path("manage/webhooks/", webhooks.webhook_list, name="webhooks"),
    path("manage/webhooks/add/", webhooks.edit_webhook, name="add-webhook"),
    path("manage/webhooks/<int:webhook_id>/", webhooks.webhook_log, name="webhook"),
    path("manage/webhooks/<int:webhook_id>/edit/", webhooks.edit_webhook, name="edit-webhook"),
    path("manage/webhooks/<int:webhook_id>/change/", webhooks.change_webhook, name="change-webhook"),
    path("manage/webhooks/messages/<int:delivery_id>/resend/", webhooks.resend_delivery, name="resend-delivery"),
]
