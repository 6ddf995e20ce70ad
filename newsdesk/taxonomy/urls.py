from django.urls import include, path

from newsdesk.taxonomy.views import changing, files, older, screen

one_category = [
    path("", screen.details, name="category"),
    path("add/", changing.add, name="add-subcategory"),
    path("edit/", changing.edit, name="edit-category"),
    path("reorder/", changing.reorder, name="reorder-category"),
    path("move/", changing.move, name="move-category"),
    path("merge/", changing.merge, name="merge-category"),
    path("retire/", changing.retire, name="retire-category"),
    path("restore/", changing.restore, name="restore-category"),
    path("delete/", changing.delete, name="delete-category"),
    path("older/", older.older_articles, name="older-articles"),
    path("older/<int:article_id>/", older.answer, name="answer-older-article"),
]

urlpatterns = [
    path("manage/categories/", screen.categories, name="categories"),
    path("manage/categories/add/", changing.add, name="add-category"),
    path("manage/categories/import/", files.import_categories, name="import-categories"),
    path("manage/categories/export/", files.export_categories, name="export-categories"),
    path("manage/categories/changes/", screen.change_list, name="category-changes"),
    path("manage/categories/changes/<int:change_id>/undo/", changing.undo, name="undo-category-change"),
    path("manage/categories/<str:category_key>/", include(one_category)),
]
