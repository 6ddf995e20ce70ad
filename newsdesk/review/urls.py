from django.urls import path

from newsdesk.review.views import articles, pulse, reviewing, undoing

urlpatterns = [
    path("review/", reviewing.review, name="review"),
    path("review/<int:article_id>/", reviewing.article, name="article"),
    path("review/<int:article_id>/reopen/", undoing.reopen, name="reopen"),
    path("review/categories/", reviewing.findable_categories, name="findable-categories"),
    path("review/pulse/", pulse.pulse, name="pulse"),
    path("review/skipped/", undoing.bring_back_skipped, name="bring-back-skipped"),
    path("review/undo/", undoing.undo, name="undo"),
    path("articles/", articles.article_list, name="articles"),
    path("articles/decide/", articles.decide_selected, name="decide-selected"),
]
