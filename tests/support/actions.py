"""Racing for an action, and reaching behind the API to its row and its events."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.utils import timezone

from approvals.models import Action
from audit.models import Event


def at_once(*calls):
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def row(action):
    return Action.objects.get(pk=action["id"])


def alter(action, **columns):
    assert Action.objects.filter(pk=action["id"]).update(**columns) == 1


def just_past():
    return timezone.now() - timedelta(seconds=1)


def events(action):
    logged = Event.objects.filter(action_id=action["id"]).order_by("seq")
    return [event.name.removeprefix("action.") for event in logged]
