import pytest

from tests.support.site import RULES


@pytest.fixture
def payer(site):
    """An agent that runs `pay` itself, once a reviewer has approved."""
    tools = {"pay": {"level": "L4", "target": "{account}"}, "look": {"level": "L1"}}
    site.apply(tools=tools, agents={"payer": {"tools": ["*"]}}, rules=RULES)
    return site.agent("payer")


@pytest.fixture
def payment(payer):
    return payer.submit("pay", {"account": "A1", "amount": 200})


@pytest.fixture
def update(agent):
    return agent.submit(
        "ticket.update", {"ticket": "PROJECT-A/123", "fields": {"status": "solved"}}
    )
