from django.urls import path

from newsdesk.learning.views import categories, dashboard, models, second_look, settings, try_it, tuning

urlpatterns = [
    path("manage/", dashboard.dashboard, name="dashboard"),
    path("manage/models/", models.models, name="models"),
    path("manage/models/train/", models.train, name="train"),
    path("manage/models/resume/", models.resume_promotion, name="resume-promotion"),
    path("manage/models/<int:version_id>/", models.model_version, name="model-version"),
    path("manage/models/<int:version_id>/live/", models.put_live, name="put-live"),
    path("manage/classifier/", settings.classifier_settings, name="classifier-settings"),
    path("manage/classifier/reset/", settings.reset_settings, name="reset-classifier-settings"),
    path("manage/classifier/blocklist/", categories.block_word, name="block-word"),
    path("manage/categories/<str:category_key>/report/", categories.category_report, name="category-report"),
    path("manage/categories/<str:category_key>/rules/", categories.category_rules, name="category-rules"),
    path("manage/categories/<str:category_key>/threshold/", categories.threshold, name="category-threshold"),
    path("manage/second-look/", second_look.doubts, name="second-look"),
    path("manage/second-look/duplicates/", second_look.duplicates, name="second-look-duplicates"),
    path("manage/second-look/settle/", second_look.settle, name="second-look-settle"),
    path("manage/tuning/", tuning.tuning_page, name="tuning"),
    path("manage/tuning/<int:tuning_id>/resume/", tuning.resume, name="resume-tuning"),
    path("manage/tuning/<int:tuning_id>/apply/", tuning.apply, name="apply-tuning"),
    path("manage/tuning/<int:tuning_id>/report/", tuning.report, name="tuning-report"),
    path("try/", try_it.try_it, name="try-it"),
]
