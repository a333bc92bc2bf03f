"""The REST API, and how its errors become RFC 9457 problems."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from approvals.api import actions, runs
from approvals.api.protocol import ExactParser, TokenAuth, problem
from approvals.lifecycle.errors import Conflict, NotYours, Refused
from audit.values import BadValue

logger = logging.getLogger(__name__)
api = NinjaAPI(title="Ringi", version="1", auth=TokenAuth(), parser=ExactParser(), docs_url=None)
api.add_router("actions", actions.router)
api.add_router("runs", runs.router)


def _refuse_unknown_parameters(run: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A misspelt filter would otherwise be ignored, and return everything."""

    @wraps(run)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if unknown := request.GET.keys() - {"wait", "status", "run_id", "agent", "tool", "cursor"}:
            return problem(422, f"{min(unknown)}: unknown query parameter")
        return run(request, *args, **kwargs)

    return checked


api.add_decorator(_refuse_unknown_parameters)


@api.exception_handler(Refused)
def _refused(request: HttpRequest, error: Refused) -> HttpResponse:
    status = 403 if isinstance(error, NotYours) else 409 if isinstance(error, Conflict) else 422
    return problem(status, str(error))


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    response = problem(401, "Send a valid token as `Authorization: Bearer TOKEN`.")
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(HttpError)
def _http_error(request: HttpRequest, error: HttpError) -> HttpResponse:
    if isinstance(error.__cause__, BadValue):
        return problem(400, f"The body can't be read as JSON: {error.__cause__}.")
    return problem(error.status_code, str(error))


@api.exception_handler(ValidationError)
def _wrong_field(request: HttpRequest, error: ValidationError) -> HttpResponse:
    def describe(each: dict[str, Any]) -> str:
        source, *path = each["loc"]
        name = ".".join(map(str, path[1:] if source == "body" else path)) or "the body"
        known = {
            "extra_forbidden": "unknown field",
            "string_pattern_mismatch": "should not be blank",
        }
        return f"{name[:200]}: {known.get(each['type'], each['msg'])}"

    return problem(422, "; ".join(map(describe, error.errors[:10])))


@api.exception_handler(OperationalError)
def _database_down(request: HttpRequest, error: OperationalError) -> HttpResponse:
    logger.error("The database failed: %s", error)
    return problem(503, "The database is not available. Try again, with the same key.")
