from django.contrib.auth import views as auth
from django.urls import path

from newsdesk.core.access import Access
from newsdesk.core.views import home, jobs

urlpatterns = [
    path("", home.home, name="home"),
    path("accounts/login/", Access.PUBLIC(auth.LoginView.as_view(template_name="core/login.html")), name="login"),
    path("accounts/logout/", Access.SIGNED_IN(auth.LogoutView.as_view()), name="logout"),
    path("manage/jobs/", jobs.job_list, name="jobs"),
    path("manage/jobs/<int:job_id>/", jobs.job_progress, name="job-progress"),
    path("manage/jobs/<int:job_id>/cancel/", jobs.cancel_job, name="cancel-job"),
]
