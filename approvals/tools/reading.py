"""All that is read for one call, before its verdict and again before its claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from approvals.models import Action, Snapshot
from approvals.models.preview import Change, Exhibit
from approvals.models.scrutiny import Scrutiny
from approvals.policy import admission
from approvals.policy.call import Request, Resolved
from approvals.policy.material import Material
from approvals.tools import calling, preview, reversal
from approvals.tools.connector import Inspection
from approvals.tools.tool import Tool
from audit.values import Json


@dataclass(frozen=True)
class Reading:
    request: Request  # With what the connector resolved.
    material: Material
    found: Inspection | None = None
    state: Snapshot = field(default_factory=Snapshot)
    since: Sequence[Exhibit] = ()  # How the state differs from the one that was approved.
    etag: Json = None
    scrutiny: Scrutiny = field(default_factory=Scrutiny)

    def with_scrutiny(self, scrutiny: Scrutiny) -> "Reading":
        material = scrutiny.material(self.material.before, self.material.facts)
        return replace(self, material=material, scrutiny=scrutiny)


def read(request: Request, tools: Mapping[str, Tool]) -> Reading:
    """Raises `Denied`."""
    tool, request = tools[request.tool], replace(request, resolved=None)
    call = admission.resolve(request, tool)
    if (found := calling.inspect(tool, call, reversal.undone(request, tool))) is None:
        material, etag = calling.gather(tool, call, tools)
        return Reading(request, material, etag=etag)
    request = replace(request, resolved=Resolved(target=found.target, items=found.items))
    material, etag = calling.gather(tool, admission.resolve(request, tool), tools, found.before)
    return Reading(request, material, found, Snapshot.of(found.state), etag=etag)


def read_again(action: Action, tools: Mapping[str, Tool]) -> Reading:
    """It keeps its taint and its scores. Raises `Denied` or `Altered`."""
    now = read(action.request, tools).with_scrutiny(action.scrutiny)
    connector = tools[action.tool].connector
    if connector and now.found and now.state.hash != action.state_hash:
        return replace(now, since=connector.compare(action.load_state(), now.found.state))
    return now


def moved(action: Action, now: Reading) -> list[Change]:
    """What the connector finds different. It is empty only if nothing is."""
    if now.found is None:
        return []
    changes = preview.differences(
        _brief(action.request, action.before if now.found.before else None),
        _brief(now.request, now.material.before if now.found.before else None),
        action.mask,
    )
    if changes or action.state_hash == now.state.hash:
        return changes
    old, new = action.state_hash[:12], now.state.hash[:12]
    return [Change(field="fingerprint", kind="changed", before=old, after=new)]


def _brief(request: Request, before: Json) -> dict[str, Json]:
    resolved = (request.resolved or Resolved()).model_dump()
    return (before if isinstance(before, dict) else {}) | resolved
