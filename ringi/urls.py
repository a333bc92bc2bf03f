from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path
from django.views.decorators.csrf import csrf_exempt

from approvals.api.protocol import problem
from approvals.api.v1 import api


def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", "text/plain")


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return problem(404, "There is no such route. They are listed at /api/v1/openapi.json.")


urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", api.urls),
    re_path("^api/", no_such_route),
    path("", include("approvals.web.urls")),
]
if settings.DEMO:
    urlpatterns.append(path("demo/", include("ringi.demo.urls")))
