"""What the providers share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

import httpx2

from agents import environment
from agents.agent import Model
from agents.steps import AnyStep, Call, Reply
from audit import values
from audit.values import Json


@dataclass(frozen=True)
class Offer:
    """A tool as the model hears of it."""

    name: str
    description: str
    schema: dict[str, Json]


@dataclass(frozen=True)
class Prompt:
    model: Model
    instructions: str
    history: Sequence[AnyStep]
    offers: Sequence[Offer]


class ProviderError(Exception):
    def __init__(self, reason: str, *, transient: bool) -> None:
        super().__init__(reason)
        self.transient = transient


class Provider(Protocol):
    """A module that speaks one vendor's format. The calls in its reply still bear aliases."""

    def request(self, prompt: Prompt) -> dict[str, Json]: ...
    def send(self, model: Model, body: bytes, seconds: float) -> bytes: ...
    def reply(self, answer: Json) -> Reply: ...


@cache
def http_client() -> httpx2.Client:
    return httpx2.Client(limits=httpx2.Limits(max_connections=None))


def credentials(model: Model, usual_variable: str) -> tuple[str | None, str]:
    """The address and key. The vendor's usual variable goes to the vendor's own address alone."""
    base_url = model.base_url and environment.expand(model.base_url)
    if model.api_key:
        return base_url, environment.expand(model.api_key)
    return base_url, "none" if base_url else environment.read(usual_variable)


def refusal(response: httpx2.Response, api_key: str) -> ProviderError:
    code = response.status_code
    text = response.text.replace(api_key, "[key]") if len(api_key) >= 8 else response.text
    return ProviderError(
        f"The model's provider answered {code}: {values.storable(text[:500])}",
        transient=code in (408, 409, 429) or code >= 500,
    )


def unreachable(error: Exception) -> Exception:
    if isinstance(error.__cause__, httpx2.ReadTimeout):
        return TimeoutError()
    # A local protocol error would quote the header that holds the key.
    cause = error.__cause__
    detail = "the API key is malformed" if isinstance(cause, httpx2.LocalProtocolError) else cause
    return ProviderError(f"The model could not be reached: {detail or error}", transient=True)


def distinct_ids(calls: Sequence[Call], taken: set[str]) -> list[str]:
    """The provider's own ids, except where it left one out or used one that is `taken`."""
    ids = []
    for call in calls:
        id = call.id
        while not id or id in taken:
            id = f"call_{values.fingerprint([id, len(taken)])[:24]}"
        taken.add(id)
        ids.append(id)
    return ids


def readable_arguments(call: Call) -> dict[str, Json] | None:
    try:
        return call.read_arguments()
    except values.BadValue:
        return None
