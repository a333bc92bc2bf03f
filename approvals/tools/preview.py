"""Building what a reviewer sees from the definition, the arguments and the target as read."""

from collections.abc import Sequence

from approvals.models import Snapshot
from approvals.models.masking import Mask
from approvals.models.preview import Change, Exhibit, Preview, Rollback
from approvals.policy import templates
from approvals.policy.call import Call
from approvals.policy.denial import Denied
from approvals.policy.material import Material
from approvals.policy.templates import MISSING, lookup
from approvals.tools import calling, exhibits, lists
from approvals.tools.connector import Inspection
from approvals.tools.tool import Reference, Tool
from audit import values
from audit.sentences import Sentence, joined
from audit.values import Json

NAMED_TARGETS = 3  # In the summary. The page lists them all.


def build(tool: Tool, call: Call, material: Material, max_items: int | None) -> Preview:
    before = material.before
    mask = Mask.of(call.arguments, tool.secret)
    changes = [
        _proposed(field, MISSING if before is None else before.get(field, MISSING), new, tool, mask)
        for field, new in new_values(tool, call).items()
    ]
    invocation = calling.invocation_of(tool, call)
    outbound = {path: lookup(call.arguments, path) for path in tool.outbound}
    return Preview(
        summary=mask.text(_summary(tool, call, changes)),
        description=tool.description,
        target_source=call.target_source,
        items=1 if call.items is None else call.items,
        items_source="assumed" if call.items is None else call.items_source,
        max_items=max_items,
        changes=changes,
        change_arguments=[tool.changes]
        if isinstance(tool.changes, str)
        else list(tool.changes or ()),
        shown=mask.members(_present(_shown(tool, before))),
        facts=mask.members(material.facts or {}),
        outbound=mask.members(_present(outbound)),
        destination=mask.text(tool.connector.destination(invocation)) if tool.connector else None,
        rollback=_rollback(tool, call, mask),
        idempotent=tool.idempotent,
        on_repeat=_on_repeat(tool),
        warnings=_warnings(tool, call, changes, mask),
    )


def with_inspection(shown: Preview, tool: Tool, found: Inspection, mask: Mask) -> Preview:
    """Add what the connector found, its exhibits aside."""
    rollback = shown.rollback
    if rollback.kind == "restore" and found.is_irreversible:
        why = joined(Sentence("This can't be undone."), mask.text(found.rollback))
        rollback = Rollback(kind="irreversible", description=why)
    elif rollback.kind == "restore" and found.rollback:
        rollback = rollback.model_copy(update={"description": mask.text(found.rollback)})
    changes = [exhibits.masked_change(change, mask) for change in found.changes]
    added = {
        "summary": mask.text(found.summary)
        if found.summary and not tool.summary
        else shown.summary,
        "changes": [*shown.changes, *changes],
        "outbound": shown.outbound | mask.members(found.outbound),
        "warnings": [*map(mask.text, found.warnings), *shown.warnings],
        "rollback": rollback,
    }
    return shown.model_copy(update=added)


def with_exhibits(
    shown: Preview, found: Inspection, moved: Sequence[Exhibit], mask: Mask
) -> tuple[Preview, Snapshot]:
    """`moved` says how the target has changed since the last review, and comes first."""
    earlier, own = ([exhibits.masked(e, mask) for e in each] for each in (moved, found.exhibits))
    snapshot = Snapshot.of([exhibit.model_dump() for exhibit in (*earlier, *own)] or None)
    excerpt, is_cut = exhibits.excerpt(own)
    added = {
        "exhibits_hash": snapshot.hash,
        "exhibited_arguments": list(found.shows),
        "excerpt": excerpt,
        "excerpt_is_cut": is_cut,
    }
    return shown.model_copy(update=added), snapshot


def new_values(tool: Tool, call: Call) -> dict[str, Json]:
    if not isinstance(tool.changes, str):
        return {name: call.arguments[name] for name in tool.changes or () if name in call.arguments}
    fields = lookup(call.arguments, tool.changes)
    if fields is MISSING:
        return {}
    if not isinstance(fields, dict):
        raise Denied(
            Sentence(
                "The argument %(name)s holds the new values, so it must be an object.",
                name=tool.changes,
            )
        )
    return fields


def moved(tool: Tool, call: Call, then: Material, now: Material) -> list[Change]:
    """The fields that the preview rested on and that differ between two reads."""
    mask = Mask.of(call.arguments, tool.secret)
    old, new = (
        {
            field: lists.narrowed(before.get(field, MISSING), value)
            for field, value in new_values(tool, call).items()
            if tool.read
        }
        | _shown(tool, before)
        | {f"{name} (fact)": value for name, value in (facts or {}).items()}
        for before, facts in ((each.before, each.facts) for each in (then, now))
    )
    changes = (
        _change(field, old.get(field, MISSING), new.get(field, MISSING), tool, mask)
        for field in old | new
    )
    return [change for change in changes if change.kind != "unchanged"]


def differences(then: dict[str, Json], now: dict[str, Json], mask: Mask) -> list[Change]:
    changes = (
        Change(field=field, kind="changed", before=then.get(field), after=now.get(field))
        for field in then | now
        if not values.same(then.get(field), now.get(field))
    )
    return [exhibits.masked_change(change, mask) for change in changes]


def _present(fields: dict[str, Json]) -> dict[str, Json]:
    return {name: value for name, value in fields.items() if value is not MISSING}


def _shown(tool: Tool, before: Json) -> dict[str, Json]:
    if tool.read is None or tool.changes or tool.show:
        return {path: lookup(before, path) for path in tool.show}
    # Nothing says which fields matter, so all of them are shown, and all are compared.
    return before if isinstance(before, dict) else {"target": before}


def _proposed(field: str, old: Json, new: Json, tool: Tool, mask: Mask) -> Change:
    change = _change(field, lists.narrowed(old, new), new, tool, mask)
    if tool.read is None:
        return Change(field=field, kind="unread", after=change.after)
    return change.model_copy(update={"uncompared": mask.value(lists.left_out(old, new))})


def _change(field: str, old: Json, new: Json, tool: Tool, mask: Mask) -> Change:
    if {field, f"{tool.changes}.{field}", tool.changes} & set(tool.secret):
        mask = Mask([*mask.secrets, old, new])  # What a secret replaces is a secret too.
    before, after = (None if value is MISSING else mask.value(value) for value in (old, new))
    if values.same(old, new):
        return Change(field=field, kind="unchanged", before=before, after=after)
    if old is MISSING:
        return Change(field=field, kind="added", after=after)
    return Change(
        field=field, kind="removed" if new is MISSING else "changed", before=before, after=after
    )


def _summary(tool: Tool, call: Call, changes: list[Change]) -> str:
    if tool.summary:
        known = {} if call.target is None else {"target": call.target}
        effect = templates.describe(tool.summary, known | call.template_values)
    elif tool.hands_off_to:
        effect = Sentence("Hand a task to %(agent)s", agent=tool.hands_off_to)
    elif len(call.targets) > NAMED_TARGETS:
        effect = Sentence(
            "Run %(tool)s on %(count)s targets", tool=call.tool, count=f"{len(call.targets):,}"
        )
    elif call.targets:
        effect = Sentence(
            "Run %(tool)s on %(target)s", tool=call.tool, target=", ".join(call.targets)
        )
    else:
        effect = Sentence("Run %(tool)s", tool=call.tool)
    if not changes:
        return effect
    count = sum(change.kind != "unchanged" for change in changes)
    if count == 1:
        return Sentence("%(effect)s: 1 field", effect=effect)
    return Sentence("%(effect)s: %(count)s fields", effect=effect, count=count)


def _rollback(tool: Tool, call: Call, mask: Mask) -> Rollback:
    match tool.rollback:
        case "irreversible":
            return Rollback(kind="irreversible", description=Sentence("This can't be undone."))
        case "restore":
            description = Sentence("Call %(tool)s again with the old values.", tool=call.tool)
            return Rollback(kind="restore", description=description, tool=call.tool)
        case Reference(tool=name, arguments=arguments):
            described = {
                key: templates.describe(value, call.template_values)
                if isinstance(value, str)
                else value
                for key, value in arguments.items()
            }
            return Rollback(
                kind="tool",
                description=Sentence("Call %(name)s.", name=name),
                tool=name,
                arguments=mask.members(described),
            )
    steps = templates.describe(str(tool.rollback), call.template_values)
    return Rollback(kind="manual", description=mask.text(steps))


def _on_repeat(tool: Tool) -> str:
    if not tool.level.changes_things:
        return Sentence("Harmless: it changes nothing.")
    if not tool.idempotent:
        return Sentence(
            "It would happen twice, so it is never retried: without an answer, a person is asked."
        )
    retried = Sentence("If no answer comes, it is tried up to three times.") if tool.run else ""
    return joined(Sentence("No further effect: the tool is idempotent."), retried)


def _warnings(tool: Tool, call: Call, changes: list[Change], mask: Mask) -> list[str]:
    warnings: list[str] = []
    if changes and all(change.kind == "unchanged" for change in changes):
        warnings.append(Sentence("The target already has these values."))
    secret_holders = {path.partition(".")[0] for path in tool.secret}
    for name, value in call.arguments.items():
        if name not in secret_holders and mask.value(value) != value:
            warnings.append(
                Sentence(
                    "Part of %(name)s is masked, because it repeats a secret argument.", name=name
                )
            )
    return warnings
