"""The chain of seals. A MAC shows that an event was altered; the chain, that one was removed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.db.models import Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from audit import values
from audit.log import is_authentic, keyed_hash
from audit.models import Event, Seal

BATCH = 5000
MAX_AWAITED = 500


class Tampered(Exception):
    """The log doesn't verify. The message names the first bad event."""


@dataclass(frozen=True)
class Verified:
    events: int
    sealed: int
    seals: int


def seal() -> None:
    """Chain the events written since the last seal."""
    last = Seal.objects.order_by("number").last() or Seal(number=0, through=0, awaited=[], hash="")
    fresh = Event.objects.filter(Q(seq__gt=last.through) | Q(seq__in=last.awaited))
    macs = dict(fresh.order_by("seq").values_list("seq", "mac")[:BATCH])
    if not macs:
        return
    through = max(last.through, *macs)
    passed = range(max(last.through, through - 2 * BATCH) + 1, through)
    new = Seal(
        number=last.number + 1,
        at=timezone.now(),
        seqs=list(macs),
        through=through,
        awaited=[seq for seq in [*last.awaited, *passed] if seq not in macs][-MAX_AWAITED:],
        hash=_link(last.hash, macs),
    )
    new.mac = _mac(new)
    with suppress(IntegrityError), transaction.atomic():  # Another scheduler was first.
        new.save(force_insert=True)


def _link(previous: str, macs: dict[int, str]) -> str:
    return values.fingerprint([previous, sorted(macs.items())])


def _mac(seal: Seal) -> str:
    return keyed_hash("seal", [seal.number, seal.seqs, seal.through, seal.awaited, seal.hash])


def verify() -> Verified:
    events, faults = 0, []
    for event, authentic in _events():
        if not authentic:
            faults.append((event.seq, "was altered, or written without the key"))
            break
        events += 1
    previous, sealed, number = "", 0, 0
    for number, link in enumerate(Seal.objects.order_by("number").iterator(100), start=1):
        if fault := _fault(link, number, previous):
            faults.append(fault)
            break
        previous, sealed = link.hash, sealed + len(link.seqs)
    if faults:
        seq, what = min(faults, key=lambda fault: fault[0])
        raise Tampered(f"Event {seq} {what}.")
    return Verified(events, sealed, number)


def _events() -> Iterator[tuple[Event, bool]]:
    # Read as text, so that details which are no longer JSON name their event.
    rows = Event.objects.defer("details").annotate(text=Cast("details", TextField()))
    for event in rows.order_by("seq").iterator():
        try:
            event.details = values.parse(event.text)
        except values.BadValue:
            yield event, False
        else:
            yield event, is_authentic(event)


def _fault(link: Seal, number: int, previous: str) -> tuple[int, str] | None:
    first = min(link.seqs, default=link.through)
    if link.mac != _mac(link):
        return first, f"is under seal {link.number}, which was altered"
    if link.number != number:
        return first, f"follows seal {number}, which is missing"
    macs = dict(Event.objects.filter(seq__in=link.seqs).values_list("seq", "mac"))
    if missing := set(link.seqs) - set(macs):
        return min(missing), "is missing"
    if link.hash != _link(previous, macs):
        return first, f"is the first under seal {number}, whose events were reordered or replaced"
    return None
