"""Schemathesis, against the test server: no 500, and each reply is as the document says."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.support.client import http

pytestmark = pytest.mark.slow
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_generated_requests_get_documented_replies(site, agent, reviewer, model):
    document = http.get(f"{site.url}/api/v1/openapi.json").json()
    schema = schemathesis.openapi.from_dict(document)
    model.next_turn = lambda _: "Done."
    run, answered = agent.start("support"), set()

    def make_real(case):
        """Made-up names reach only refusals, so half the requests name things that exist."""
        real = {"tool": "mail.send", "agent": "support", "status": "succeeded"}
        if "{id}" in case.path and "/runs/" in case.path:
            case.path_parameters["id"] = run["id"]
        elif "{id}" in case.path:
            action = agent.submit("mail.send", {"to": ["a@b"]})
            case.path_parameters["id"], real["digest"] = action["id"], action["digest"]
        if isinstance(case.body, dict):
            case.body |= {key: value for key, value in real.items() if key in case.body}

    for operation in (result.ok() for result in schema.get_all_operations()):
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

        @seed(1)
        @settings(
            max_examples=30, deadline=None, database=None, suppress_health_check=list(HealthCheck)
        )
        @given(cases, st.sampled_from([agent, reviewer]), st.booleans())
        def call(case, caller, is_real):
            if is_real:
                make_real(case)
            if case.query and isinstance(case.query.get("wait"), int | float):
                case.query["wait"] = min(case.query["wait"], 0.01)
            headers = {"Authorization": f"Bearer {caller.token}"}
            reply = case.call(site.url, headers=headers, proxies={"http": ""})
            answered.add((case.operation.label, reply.status_code))
            case.validate_response(reply, checks=CHECKS)

        call()
    assert {200, 201, 403, 404, 409, 422} <= {status for _, status in answered}
