"""Signing in: with a password, or with a link that works once."""

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from approvals.models import User


class LinkTokens(PasswordResetTokenGenerator):
    key_salt = "ringi.sign-in-link"

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # Django drops the microseconds, so a link would outlive a sign-in in the same second.
        return f"{super()._make_hash_value(user, timestamp)}{user.last_login}"


with_password = LoginView.as_view(template_name="sign_in/form.html")


def link_for(user: User) -> str:
    """Good for an hour, or until the person next signs in."""
    token = LinkTokens().make_token(User.objects.get(pk=user.pk))
    return settings.PUBLIC_URL + reverse("sign-in-link", args=[user.pk, token])


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def with_link(request: HttpRequest, id: int, token: str) -> HttpResponse:
    # Locked, so that of two uses at once the second sees the first one's sign-in.
    person = User.objects.select_for_update().filter(pk=id, is_active=True).first()
    if not LinkTokens().check_token(person, token):
        if person == request.user:
            return redirect("inbox")
        return render(request, "sign_in/link_spent.html", status=410)
    if request.method != "POST":  # Mail scanners and link previews fetch every link.
        return render(request, "sign_in/link.html", {"person": person})
    auth.login(request, person, "django.contrib.auth.backends.ModelBackend")
    return redirect("inbox")
