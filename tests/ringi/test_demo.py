import pytest

from tests.support.client import Client
from tests.support.waiting import eventually


def opened(installation):
    installation.start("demo")
    token = installation.command("token", "create", "--user", "demo").stdout.strip()
    reviewer = Client(installation.url, token)
    eventually(lambda: len(reviewer.pending()) == 6)
    return reviewer


@pytest.mark.slow
def test_with_a_key_the_support_agent_asks_the_real_provider(installation, model):
    installation.environment |= {"OPENAI_API_KEY": "sk-test", "OPENAI_BASE_URL": f"{model.url}/v1"}
    reviewer = opened(installation)
    assert model.requests == []  # Opening the demo spends nothing.

    model.script = ["Hello from the provider."]
    assert reviewer.start("support")["output"] == "Hello from the provider."
    assert model.requests[0].headers["Authorization"] == "Bearer sk-test"


def test_the_demo_leaves_a_real_workspace_alone(installation):
    installation.apply(tools={"mine": {"level": "L1"}})
    refused = installation.command("demo", "--port", installation.port, check=False)
    assert refused.returncode == 1
    assert "RINGI_HOME" in refused.stderr
    assert "ticket" not in installation.command("export").stdout
