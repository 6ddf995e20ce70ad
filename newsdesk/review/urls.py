from django.urls import path

from newsdesk.review.views import articles, auto_filing, pulse, reviewing, search, undoing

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
    path("search/", search.search, name="search"),
    path("manage/auto-filing/", auto_filing.overview, name="auto-filing"),
    path("manage/auto-filing/on/", auto_filing.turn_on, name="auto-filing-on"),
    path("manage/auto-filing/off/", auto_filing.turn_off, name="auto-filing-off"),
]
