"""The target before and after a call that ran, masked, as the action's page shows it."""

from dataclasses import dataclass

from approvals.models import Action, Status
from approvals.models.preview import Change
from approvals.policy import admission
from approvals.policy.material import Material
from approvals.tools import preview
from approvals.workspace import store
from audit import values
from audit.values import Json

MAX_SHOWN = 10_000  # Characters of a connector's state. The preview has the same change, paged.


@dataclass(frozen=True)
class Aftermath:
    is_unread: bool = False
    is_too_large: bool = False
    changes: list[Change] | None = None  # Between two reads, in the fields that the preview showed.
    before: Json = None  # These two are as a connector describes them.
    after: Json = None


def of(action: Action) -> Aftermath | None:
    if action.status != Status.SUCCEEDED or not action.is_server_run or action.erased_at:
        return None
    tool, after = store.as_of(action.workspace_version).tools[action.tool], action.after
    if tool.read and tool.changes and not tool.inspects:
        if after is None:
            return Aftermath(is_unread=True)
        call = admission.resolve(action.request, tool)
        states = Material(action.before), Material(after)
        return Aftermath(changes=preview.moved(tool, call, *states))
    if after is None:
        return None
    if len(values.dump(after)) > MAX_SHOWN:
        return Aftermath(is_too_large=True)
    return Aftermath(before=action.mask.value(action.before), after=action.mask.value(after))
