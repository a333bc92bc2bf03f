"""The audit log joined with the readable targets, which stay with the actions."""

from collections.abc import Iterator
from itertools import islice

from django.conf import settings
from django.db.models import QuerySet

from approvals.models.action import Action, Revision
from audit import chain, export, log, proof
from audit.models import Event
from audit.search import Filters
from audit.values import Json


def exported(filters: Filters, format: str) -> Iterator[str]:
    events = filters.events().order_by("seq")
    if format == "csv":
        return export.as_csv(lines(events))
    applied = filters.applied()
    # The seals are fixed before the events are read, so that none is over an event that isn't here.
    seals = iter(()) if applied else chain.seals_so_far()
    checked = ((line, log.is_authentic(event)) for event, line in _joined(events))
    return export.as_jsonl(proof.signed(checked, seals, applied, settings.SIGNING_KEYS))


def lines(events: QuerySet[Event]) -> Iterator[dict[str, Json]]:
    return (line for _, line in _joined(events))


def _joined(events: QuerySet[Event]) -> Iterator[tuple[Event, dict[str, Json]]]:
    remaining = events.iterator()
    while batch := list(islice(remaining, 1000)):
        ids = {event.action_id for event in batch if event.action_id}
        targets = [
            *Action.objects.filter(pk__in=ids).values_list("pk", "target"),
            *Revision.objects.filter(action__in=ids).values_list("action", "target"),
        ]
        # Found by its hash, so that a target altered since is never passed off as the logged one,
        # and by its action, so that an erased one isn't filled in from another.
        known = {
            (id, hash): target
            for id, target in targets
            for hash in log.keyed_hashes("target", target)
        }
        for event in batch:
            target = known.get((event.action_id, event.details.get("target_hash")))  # type: ignore[arg-type]
            yield event, export.line(event, target)
