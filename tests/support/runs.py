"""Setting up and following hosted runs."""

from django.utils import timezone

from agents.models import Run
from tests.support.site import RULES

TICKET = {"ticket": "PROJECT-A/123"}
READ = ("ticket.read", TICKET)
UPDATE = ("ticket.update", TICKET | {"fields": {"status": "solved"}})


def refund(amount, **more):
    return "refund", {"order": "A1", "amount": amount} | more


def host(site, desk, model, *, tools=None, rules=(), **definition):
    """The agent `support`, with the desk's tools and `refund`. Reads run; writes are held."""
    post = {"http": {"method": "POST", "url": f"{desk.url}/refunds"}}
    site.apply(
        tools=desk.tools()
        | {"refund": {"level": "L4", "secret": "card", "run": post}}
        | (tools or {}),
        agents={"support": {"tools": ["*"], "model": model.definition()} | definition},
        rules=[*RULES, *rules],
    )
    return site.agent("support")


def paid(desk):
    return [request.json["amount"] for request in desk.writes if request.path == "/refunds"]


def statuses(run):
    return [action["status"] for action in run["actions"]]


def actions_of(run, caller):
    """In the order proposed."""
    return [caller.action(action) for action in run["actions"]]


def ending(run):
    return run["status"], run["stop_reason"]


def results(model):
    return [result for *_, result in model.exchanges]


def skip_pause(run):
    """As if the pause before the next try, or a dead worker's lease, had run out."""
    now = timezone.now()
    return Run.objects.filter(pk=run["id"], lease_until__gt=now).update(lease_until=now, due_at=now)
