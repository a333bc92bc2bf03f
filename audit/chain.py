"""The chain of seals. A MAC shows that an event was altered; the chain, that one was removed."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from itertools import islice

from django.db import DataError, IntegrityError, transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from audit import values
from audit.log import is_authentic, keyed_hash
from audit.models import Event, Seal

BATCH = 5000
MAX_AWAITED = 500
MARK = 8
# What reading a row raises once its columns no longer hold what we wrote.
GARBLED = (ValueError, TypeError, AttributeError, ArithmeticError, RecursionError, DataError)
Fault = tuple[int, str]  # An event's number, and what is wrong with it.


class Tampered(Exception):
    """The log doesn't verify. The message names the first bad event."""


@dataclass(frozen=True)
class Verified:
    events: int
    sealed: int
    seals: int


def seal() -> None:
    """Chain the events written since the last seal."""
    last = Seal.objects.order_by("number").last() or _start()
    macs = dict(_unsealed(last).values_list("seq", "mac")[:BATCH])
    if not macs:
        return
    through = max(last.through, *macs)
    passed = range(max(last.through, through - 2 * BATCH) + 1, through)
    new = Seal(
        number=last.number + 1,
        at=timezone.now(),
        seqs=list(macs),
        marks=[mac[:MARK] for mac in macs.values()],
        through=through,
        awaited=[seq for seq in [*last.awaited, *passed] if seq not in macs][-MAX_AWAITED:],
        hash=_link(last.hash, macs),
    )
    new.mac = _mac(new)
    with suppress(IntegrityError), transaction.atomic():  # Another scheduler was first.
        new.save(force_insert=True)


def _start() -> Seal:
    return Seal(number=0, through=0, awaited=[], hash="")


def _unsealed(last: Seal) -> QuerySet[Event]:
    return Event.objects.filter(Q(seq__gt=last.through) | Q(seq__in=last.awaited)).order_by("seq")


def _link(previous: str, macs: dict[int, str]) -> str:
    return values.fingerprint([previous, sorted(macs.items())])


def _mac(seal: Seal) -> str:
    at = seal.at.astimezone(UTC).isoformat(timespec="microseconds")
    covered = [seal.number, at, seal.seqs, seal.marks, seal.through, seal.awaited, seal.hash]
    return keyed_hash("seal", covered)


def verify() -> Verified:
    seals, sealed, broken = _follow_chain()
    if faults := [fault for fault in (_first_altered(), _first_copy(), broken) if fault]:
        seq, what = min(faults, key=lambda fault: fault[0])
        raise Tampered(f"Event {seq} {what}.")
    return Verified(Event.objects.count(), sealed, seals)


def are_authentic(seqs: list[int]) -> bool:
    try:
        return all(map(is_authentic, Event.objects.filter(seq__in=seqs)))
    except GARBLED:
        return False


def _first_altered() -> Fault | None:
    seqs = Event.objects.order_by("seq").values_list("seq", flat=True).iterator()
    while batch := list(islice(seqs, 1000)):
        if not are_authentic(batch):
            seq = next(seq for seq in batch if not are_authentic([seq]))
            return seq, "was altered, or written without the key"
    return None


def _first_copy() -> Fault | None:
    """A MAC doesn't cover its event's number, so a copy passes for authentic."""
    repeated = Event.objects.values("mac").annotate(times=Count("seq")).filter(times__gt=1)
    alike = Event.objects.filter(mac__in=repeated.values("mac")).order_by("seq")
    originals: dict[str, int] = {}
    for seq, mac in alike.values_list("seq", "mac").iterator():
        if originals.setdefault(mac, seq) != seq:
            return seq, f"is a copy of event {originals[mac]}"
    return None


def _follow_chain() -> tuple[int, int, Fault | None]:
    """How many seals hold, over how many events, and the fault that ends them."""
    last, sealed = _start(), 0
    for number in Seal.objects.order_by("number").values_list("number", flat=True).iterator():
        link = _authentic_seal(number)
        if link is None or number != last.number + 1:
            # Named from the last good seal, because nothing in a bad one can be believed.
            seq = _unsealed(last).values_list("seq", flat=True).first() or last.through + 1
            what = "is missing" if link else "was altered"
            fault = seq, f"is under seal {last.number + 1 if link else number}, which {what}"
            return last.number, sealed, fault
        if fault_under := _fault_under(link, last):
            return last.number, sealed, fault_under
        last, sealed = link, sealed + len(link.seqs)
    return last.number, sealed, None


def _authentic_seal(number: int) -> Seal | None:
    with suppress(*GARBLED):
        link = Seal.objects.get(number=number)
        return link if link.mac == _mac(link) else None
    return None


def _fault_under(link: Seal, previous: Seal) -> Fault | None:
    macs = dict(Event.objects.filter(seq__in=link.seqs).values_list("seq", "mac"))
    for seq, mark in zip(link.seqs, link.marks, strict=True):
        if seq not in macs:
            return seq, "is missing"
        if macs[seq][:MARK] != mark:
            return seq, "is not the event that was sealed under that number"
    if link.hash != _link(previous.hash, macs):
        return max(macs), f"ends seal {link.number}, which doesn't follow from the one before"
    return None
