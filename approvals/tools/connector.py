"""What a connector is. To add one, subclass `Connector` and name it in `tool.Connectors`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from agents.definitions import Definition, OneOrMore, Text
from approvals.models import Status
from approvals.policy import patterns
from audit import values
from audit.values import Json

MAX_RESULT = 1024 * 1024


@dataclass(frozen=True)
class Invocation:
    arguments: dict[str, Json]
    template_values: dict[str, Json]
    key: str = ""  # The idempotency key.
    seconds: float = 0


@dataclass(frozen=True)
class Outcome:
    status: Status  # succeeded, failed or unknown
    reason: str  # Ours, and free of anything that the target holds.
    result: Json = None
    receipt: Json = None
    raised: tuple[str, ...] = ()  # The names of a Python exception's classes.


def _short_names(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.replace(":", ".").rpartition(".")[2] for name in names)


class FailedWhen(Definition):
    """Replies and exceptions by which a tool says that nothing happened."""

    result: OneOrMore[Text] = ()
    raises: Annotated[OneOrMore[Text], AfterValidator(_short_names)] = ()

    def matches(self, outcome: Outcome) -> bool:
        if outcome.status == Status.SUCCEEDED:
            return bool(self.result) and patterns.any_matches(
                self.result, values.as_text(outcome.result)
            )
        return any(name in outcome.raised for name in self.raises)


class Connector(Definition, ABC):
    @abstractmethod
    def check(self, invocation: Invocation) -> None:
        """Raise `Denied` for a call that could never be made, before anyone is asked."""

    @abstractmethod
    def call(self, invocation: Invocation) -> Outcome:
        """Make the call. An exception that escapes means that the outcome is unknown."""

    @abstractmethod
    def destination(self, invocation: Invocation) -> str:
        """Where the call goes, for the reviewer, without credentials."""

    def outline(self) -> str:
        """Where its calls go, for the tool's page. Nothing in it may be a credential."""
        return ""

    def check_setup(self) -> None:
        """Raise `ValueError` if the definition can't work here. Called by `apply`."""

    def code_hash(self) -> str:
        """Covers code that the tool runs and its definition doesn't hold."""
        return ""

    def implied_schema(self) -> dict[str, Json]:
        """The arguments that it takes, for models and forms, where the tool gives no schema."""
        return {}
