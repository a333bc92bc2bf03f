from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from approvals.api.v1 import api


def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", "text/plain")


urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", api.urls),
    path("", include("approvals.web.urls")),
]
if settings.DEMO:
    urlpatterns.append(path("demo/", include("ringi.demo.urls")))
