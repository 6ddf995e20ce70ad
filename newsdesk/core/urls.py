from django.contrib.auth import views as auth
from django.urls import path

from newsdesk.core.access import Access
from newsdesk.core.views import desks, health, home, jobs, metrics, passwords, people, signing_in

urlpatterns = [
    path("", home.home, name="home"),
    path("manage/start/", home.guide, name="guide"),
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("metrics", metrics.metrics),
    path("accounts/login/", signing_in.sign_in, name="login"),
    path("accounts/logout/", Access.SIGNED_IN(auth.LogoutView.as_view()), name="logout"),
    path("accounts/sso/", signing_in.start_single_sign_on, name="single-sign-on"),
    path("accounts/sso/callback/", signing_in.finish_single_sign_on, name="finish-single-sign-on"),
    path("accounts/password/", passwords.change_password, name="change-password"),
    path("accounts/password/forgotten/", passwords.forgotten_password, name="forgotten-password"),
    path("accounts/password/<uidb64>/<token>/", passwords.choose_password, name="choose-password"),
    path("manage/people/", people.people_list, name="people"),
    path("manage/people/new/", people.add_person, name="add-person"),
    path("manage/people/colleague/", people.add_colleague, name="add-colleague"),
    path("manage/people/<int:person_id>/", people.person_page, name="person"),
    path("manage/people/<int:person_id>/role/", people.change_role, name="change-role"),
    path("manage/people/<int:person_id>/remove/", people.remove_person, name="remove-person"),
    path("manage/people/<int:person_id>/mail-link/", people.mail_password_link, name="mail-password-link"),
    path("manage/settings/", desks.desk_settings, name="desk-settings"),
    path("manage/desks/", desks.desk_list, name="desks"),
    path("manage/desks/<int:desk_id>/delete/", desks.delete_desk, name="delete-desk"),
    path("manage/jobs/", jobs.job_list, name="jobs"),
    path("manage/jobs/<int:job_id>/", jobs.job_progress, name="job-progress"),
    path("manage/jobs/<int:job_id>/cancel/", jobs.cancel_job, name="cancel-job"),
]
