from django.contrib.auth.views import LogoutView
from django.http import HttpResponse
from django.urls import path

from approvals.web import inbox, sign_in

urlpatterns = [
    path("", inbox.inbox, name="inbox"),
    path("history", inbox.history, name="history"),
    path("actions/<uuid:id>", lambda request, id: HttpResponse(), name="action"),
    path("sign-in", sign_in.with_password, name="sign-in"),
    path("sign-in/<int:id>/<slug:token>", sign_in.with_link, name="sign-in-link"),
    path("sign-out", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
]
