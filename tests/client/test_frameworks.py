"""The adapters, in the frameworks' own environment, against the real server."""

import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.models import ChatModel, calls

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/frameworks"
ENVIRONMENT = ROOT / ".venv/frameworks"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (ENVIRONMENT / ".installed").exists(), reason="needs `make frameworks`"),
]


class Clerk(ChatModel):
    """Asks for three refunds, and then says that it is done."""

    def next_turn(self, body):
        if body["messages"][-1]["role"] == "tool":
            return "Done."
        amounts = {"A1": 200, "A2": 300, "A3": 5}
        return calls(*(("refund", {"order": k, "amount": v}) for k, v in amounts.items()))

    def completion(self, turn):
        [choice] = super().completion(turn)["choices"]
        return {
            "id": f"chatcmpl-{len(self.requests)}",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted",
            "choices": [choice | {"index": 0}],
            "usage": {"prompt_tokens": 70, "completion_tokens": 30, "total_tokens": 100},
        }


def python(*arguments, cwd, **variables):
    """With none of the caller's keys or tracing, so that nothing leaves this machine."""
    variables |= {"PATH": os.environ["PATH"], "OPENAI_AGENTS_DISABLE_TRACING": "1"}
    command = [ENVIRONMENT / "bin/python", *arguments]
    done = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("framework", ["openai_agents", "langchain", "pydantic_ai"])
def test_a_run_resumed_twice_at_once_has_one_effect_with_the_edited_arguments(
    site, reviewer, relay, tmp_path, framework
):
    site.apply(**YAML(typ="safe").load(EXAMPLES / "workspace.yaml"))
    token, ledger = site.agent("shop").token, tmp_path / "refunds.txt"

    def example(*request):
        return python(
            *(EXAMPLES / f"with_{framework}.py", *request),
            cwd=tmp_path,
            RINGI_URL=relay.url,
            RINGI_TOKEN=token,
            OPENAI_BASE_URL=f"{model.url}/v1",
            OPENAI_API_KEY="scripted",
        )

    with Clerk() as model, ThreadPoolExecutor() as pool:
        assert example("Refund my orders.") == "Waiting for approval."
        assert ledger.read_text() == "A3 5\n"
        first, second = sorted(reviewer.pending(), key=lambda action: action["target"])
        edited = reviewer.edit(first, amount=Decimal("50.25")).expect(200)
        reviewer.approve(edited, comment="Only the lamp.").expect(200)
        reviewer.reject(second, comment="Used goods.").expect(200)

        together = threading.Barrier(2, timeout=120)  # Both have seen it approved.
        relay.before = lambda request: request.path.endswith("/claim") and together.wait()
        assert list(pool.map(lambda _: example(), range(2))) == ["Done.", "Done."]

    assert ledger.read_text() == "A3 5\nA1 50.25\n"
    assert sum(request.path.endswith(f"{first['id']}/claim") for request in relay.requests) == 2
    assert len(reviewer.get("/actions")["items"]) == 2  # The allowed one isn't theirs to see.
    assert len(model.requests) == 3
    for request in model.requests[1:]:
        results = [each for each in request.json["messages"] if each["role"] == "tool"]
        assert {each["tool_call_id"]: each["content"] for each in results} == {
            "call_0": 'Your arguments were edited. What ran was: {"amount":50.25,"order":"A1"}\n'
            "mia approved it with the comment: Only the lamp.\nResult: Refunded 50.25.",
            "call_1": "This call did not run (rejected). Rejected by mia: Used goods.",
            "call_2": "Refunded 5.",
        }


def test_the_adapters_other_cases(site, shop, reviewer):
    output = python(
        *("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests"),
        cwd=ROOT / "client",
        RINGI_URL=site.url,
        RINGI_TOKEN=shop.token,
        REVIEWER_TOKEN=reviewer.token,
    )
    assert " passed" in output
    assert "skipped" not in output
