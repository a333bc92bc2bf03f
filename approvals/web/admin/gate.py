from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from approvals.web.frame import reader

View = Callable[..., HttpResponse]


def admin_page(view: View) -> View:
    """Admins read and change, auditors read, and to anyone else the page doesn't exist."""

    @wraps(view)
    def gated(request: HttpRequest, **parameters: Any) -> HttpResponse:
        person = reader(request)
        if not person.sees_everything:
            raise Http404
        if request.method == "POST" and not person.is_admin:
            raise PermissionDenied
        return view(request, **parameters)

    return require_http_methods(["GET", "HEAD", "POST"])(login_required(gated))
