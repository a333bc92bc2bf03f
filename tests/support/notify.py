"""Reading what a webhook receiver got, and waiting for the outboxes."""

from standardwebhooks import Webhook

from approvals.notify import delivery
from tests.support.waiting import eventually

SECRET = "whsec_c2lnbmluZy1rZXktZm9yLXRlc3RzLW9ubHk="


def verified(request):
    """The body of a webhook, if the library accepts its signature."""
    return Webhook(SECRET).verify(request.body, dict(request.headers))


def until_nothing_is_due():
    eventually(lambda: not delivery.with_work().exists())
