from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.i18n import set_language

from approvals.web import inbox, review, runs, sign_in

urlpatterns = [
    path("", inbox.inbox, name="inbox"),
    path("history", inbox.history, name="history"),
    path("actions/<uuid:id>", review.review, name="action"),
    path("actions/<uuid:id>/edit", review.edit, name="edit-action"),
    path("runs", runs.index, name="runs"),
    path("runs/new", runs.start, name="start-run"),
    path("runs/<uuid:id>", runs.show, name="run"),
    path("admin/", include("approvals.web.admin.urls")),
    path("language", set_language, name="language"),
    path("sign-in", sign_in.with_password, name="sign-in"),
    path("sign-in/<int:id>/<slug:token>", sign_in.with_link, name="sign-in-link"),
    path("sign-out", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
]
