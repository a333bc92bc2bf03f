"""What a reviewer is shown, as it is stored. Secrets in it are already masked."""

from typing import Literal

from pydantic import BaseModel

from approvals.policy.call import Source
from audit.sentences import Worded
from audit.values import Json


class Change(BaseModel):
    """A field before and after. `kind` tells a missing or unread value from a null."""

    field: str
    kind: Literal["changed", "added", "removed", "unchanged", "unread"]
    before: Json = None
    after: Json = None


class Rollback(BaseModel):
    kind: Literal["restore", "tool", "manual", "irreversible"]
    description: Worded
    tool: str | None = None
    arguments: dict[str, Json] | None = None


class Preview(BaseModel):
    summary: Worded
    description: str = ""
    target_source: Source
    items: int
    items_source: Source
    max_items: int | None
    changes: list[Change]  # Every field that the call sets.
    change_arguments: list[str]  # The arguments that `changes` shows in full.
    shown: dict[str, Json]  # More of the target, as it was read.
    outbound: dict[str, Json]
    destination: Worded | None  # Where the server sends the call.
    rollback: Rollback
    idempotent: bool
    on_repeat: Worded
    warnings: list[Worded]
    moved: list[Change] = []  # What changed in the target since the revision before.

    @property
    def diff(self) -> list[Change]:
        return [change for change in self.changes if change.kind != "unchanged"]

    @property
    def is_irreversible(self) -> bool:
        return self.rollback.kind == "irreversible"
