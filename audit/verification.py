"""The latest check of the whole log, kept so that no page has to wait for one."""

import time
from datetime import UTC, timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from audit import chain
from audit.links import Tampered
from audit.log import keyed_hash
from audit.models import Verification

ID = UUID(int=1)
FRESH = timedelta(minutes=1)
REST = 20  # After a check, this many times its length passes before the next.
LEASE = timedelta(minutes=30)


def latest() -> Verification | None:
    """Only one that was written with the key."""
    found = Verification.objects.filter(pk=ID).exclude(at=None).first()
    return found if found and found.mac == _mac(found) else None


def is_due(last: Verification | None) -> bool:
    if last is None or last.at is None:
        return True
    return timezone.now() - last.at > max(FRESH, REST * timedelta(milliseconds=last.milliseconds))


def refresh(id: UUID) -> None:
    """The worker's job. Safe to call at any time, and from several workers at once."""
    if not is_due(latest()):
        return
    now = timezone.now()
    Verification.objects.get_or_create(pk=id)
    # A lease beyond the longest that we give was not ours, and must not put checks off.
    is_free = Q(lease_until=None) | ~Q(lease_until__range=(now, now + 2 * LEASE))
    if Verification.objects.filter(is_free, pk=id).update(lease_until=now + LEASE):
        try:
            run()
        finally:
            Verification.objects.update(lease_until=None)


def run() -> chain.Verified | Tampered:
    started, result = time.monotonic(), Verification(pk=ID)
    found: chain.Verified | Tampered
    try:
        found = chain.verify()
        result.events = found.events
    except Tampered as error:
        found, result.fault = error, str(error)
    result.at, result.milliseconds = timezone.now(), round(1000 * (time.monotonic() - started))
    result.mac = _mac(result)
    Verification.objects.get_or_create(pk=ID)
    result.save()
    return found


def _mac(result: Verification) -> str:
    at = result.at and result.at.astimezone(UTC).isoformat(timespec="microseconds")
    return keyed_hash("verification", [at, result.milliseconds, result.events, result.fault])
