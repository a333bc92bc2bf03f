"""How the workspace is changed in the browser: into a draft first, and saved after its replay."""

from collections.abc import Iterable
from dataclasses import asdict

from django.db import transaction

from approvals.models import Draft, User
from approvals.workspace import edits, store
from approvals.workspace.edits import FILE_ONLY, Content, Edit, Section
from approvals.workspace.schema import Invalid, Problem, Workspace
from audit import log, values


def edits_of(admin: User) -> list[Edit]:
    draft = Draft.objects.filter(admin=admin).first()
    return [Edit(**each) for each in draft.edits] if draft else []


def on_top(base: Workspace, changes: list[Edit]) -> Workspace:
    """Raises `Invalid`."""
    if not changes:
        return base
    return Workspace.checked(base.content() | edits.as_sections(edits.laid_over(base, changes)))


def working(admin: User) -> Workspace:
    """The saved workspace with the admin's draft on top."""
    saved = store.current().workspace
    try:
        return on_top(saved, edits_of(admin))
    except Invalid:  # Someone's save broke the draft. Its own page says how.
        return saved


@transaction.atomic
def put(admin: User, section: Section, name: str, content: Content | None, *, seen: int) -> None:
    """Set a definition in the draft, or with None remove it. Raises `Invalid`.

    `seen` is the workspace version that the form showed. A tool keeps its `run` and an agent its
    `model`, whether or not `content` repeats them. A rule with another `name` is renamed.
    """
    _lock(admin)
    if not 0 <= seen <= store.current().number:
        raise Invalid([Problem((), f"there is no workspace version {seen}")])
    shown = edits.laid_over(store.as_of(seen), edits_of(admin))[section]
    old = shown.get(name)
    if content is not None and (key := FILE_ONLY.get(section)):
        kept = {key: old[key]} if old and key in old else {}
        if key in content and not values.same(content[key], kept.get(key)):
            raise Invalid([Problem((section, name, key), "only the workspace file can set this")])
        content = content | kept
    changes = [Edit(section, name, old, content)]
    if section == "rules" and content is not None:
        content = {"name": name} | content
        changes = [Edit(section, name, old, content)]
        if (renamed := content["name"]) != name:
            if renamed in shown:
                raise Invalid([Problem(("name",), f"another rule is named {renamed}")])
            changes = [Edit(section, name, old, None), Edit(section, renamed, None, content)]
    _add(admin, changes, since=seen)


@transaction.atomic
def revert(admin: User, number: int) -> list[Edit]:
    """Draft the undoing of one save. Returns what stays as it is, because it is a connector."""
    _lock(admin)
    undoing = edits.between(store.as_of(number), store.as_of(number - 1))
    today = store.current()
    now = edits.entries(today.workspace)
    changes, kept = [], []
    for edit in undoing:
        key = FILE_ONLY.get(edit.section)
        removes_one = edit.new is None and key in now[edit.section].get(edit.name, {})
        if removes_one or key in edits.differing(edit.old, edit.new):
            kept.append(edit)
        if not removes_one:
            changes.append(edit)
    _add(admin, changes, since=today.number)
    return kept


@transaction.atomic
def discard(admin: User, only: tuple[str, str] | None = None) -> None:
    """Drop the draft, or only its changes to one section and name."""
    _lock(admin)
    rest = [each for each in edits_of(admin) if only and (each.section, each.name) != only]
    drafts = Draft.objects.filter(admin=admin)
    if drafts.update(edits=[*map(asdict, rest)]) if rest else drafts.delete()[0]:
        log.record("draft.discarded", admin.actor, subject=only[1] if only else "")


def stamp(number: int, changes: Iterable[Edit]) -> str:
    """Names a draft as it lay over one version, so that what is saved is what was reviewed."""
    return values.fingerprint([number, [*map(asdict, changes)]])


@transaction.atomic
def save(admin: User, *, seen_stamp: str) -> store.Plan:
    """Raises `Invalid` or `Overtaken`, and then the draft stays."""
    _lock(admin)
    base, changes = store.current(), edits_of(admin)
    if stamp(base.number, changes) != seen_stamp:
        raise store.Overtaken("The workspace or the draft has changed since it was reviewed.")
    plan = store.plan_for(base, on_top(base.workspace, changes))
    store.save(plan, actor=admin.actor)
    Draft.objects.filter(admin=admin).delete()
    return plan


def _lock(admin: User) -> None:
    """Two tabs of one admin take turns. The draft's own row may not exist yet."""
    if not User.objects.select_for_update(no_key=True).get(pk=admin.pk).is_admin:
        raise Invalid([Problem((), "only an admin can change the workspace")])


def _add(admin: User, changes: list[Edit], *, since: int) -> None:
    every = [*edits_of(admin), *changes]
    saved = store.current().workspace
    if not edits.between(saved, on_top(saved, every)):
        discard(admin)
        return
    draft = Draft.objects.filter(admin=admin).first() or Draft(admin=admin, since=since)
    draft.since, draft.edits = min(draft.since, since), [*map(asdict, every)]
    draft.save()
    log.record("draft.changed", admin.actor, subjects=[each.name for each in changes])
