"""The reader's language and time zone, which are active while a page is built."""

from typing import cast
from zoneinfo import ZoneInfo, available_timezones

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.locale import LocaleMiddleware
from django.utils import timezone, translation

from approvals.web.frame import View

ZONE_COOKIE = "ringi_zone"  # Set by static/js/zone.js.
ZONES = available_timezones()
FOR_PROGRAMS = ("/api/", "/mcp")


def middleware(get_response: View) -> View:
    in_readers_language = LocaleMiddleware(get_response)

    def respond(request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith(FOR_PROGRAMS):
            return get_response(request)
        zone = request.COOKIES.get(ZONE_COOKIE, "")
        # Both are put back afterwards, as this thread may next serve a program.
        with (
            translation.override(settings.LANGUAGE_CODE),
            timezone.override(ZoneInfo(zone if zone in ZONES else settings.OPERATOR_ZONE)),
        ):
            return cast(HttpResponse, in_readers_language(request))

    return respond
