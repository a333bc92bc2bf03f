"""The audit log joined with the readable targets, which stay with the actions."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import QuerySet

from approvals.models.action import Action, Revision
from audit import export, log
from audit.models import Event
from audit.values import Json


def lines(events: QuerySet[Event]) -> Iterator[dict[str, Json]]:
    remaining = events.iterator()
    while batch := list(islice(remaining, 1000)):
        ids = {event.action_id for event in batch if event.action_id}
        targets = [
            *Action.objects.filter(pk__in=ids).values_list("target", flat=True),
            *Revision.objects.filter(action__in=ids).values_list("target", flat=True),
        ]
        # Found by its hash, so that a target altered since is never passed off as the logged one.
        by_hash = {log.keyed_hash("target", target): target for target in targets}
        for event in batch:
            yield export.line(event, by_hash.get(event.details.get("target_hash")))
