import pytest

from approvals.models import Action
from tests.support.client import Reply, http

MIB = 1024 * 1024


def arguments(text):
    return b'{"tool": "ticket.read", "arguments": {"a": %s}}' % text


BODIES = [
    (b'{"tool": ', 400, "can't be read as JSON"),
    (b'{"tool": "a"} x', 400, "Extra data"),
    (b'{"tool": "\xff"}', 400, "utf-8"),
    (b'{"tool": "a", "tool": "b"}', 400, "'tool' is repeated"),
    (arguments(b'{"x": 1, "x": 1}'), 400, "'x' is repeated"),
    (arguments(b"NaN"), 400, "NaN"),
    (arguments(b"-Infinity"), 400, "Infinity"),
    (arguments(b"1e999999999"), 400, "digits"),
    (arguments(b"1e99999999999999999999999"), 400, "digits"),
    (arguments(b"9" * 5000), 400, "a number is longer"),
    (arguments(rb'"\u0000"'), 400, "NUL"),
    (arguments(rb'{"\ud800": 1}'), 400, "surrogate"),
    (arguments(b"[" * 70 + b"]" * 70), 400, "deeper than 64"),
    (b"[" * 500_000, 400, "deeper than 64"),
    (arguments(b'"%s"' % (b"x" * MIB)), 413, "1 MiB"),
    (b"", 422, "required"),
    (b"null", 422, "the body"),
    (b"[]", 422, "the body: should be a JSON object"),
    (b'"text"', 422, "the body: should be a JSON object"),
    (b"{}", 422, "tool: required"),
    (b'{"tool": 1}', 422, "tool: should be a valid string"),
    (b'{"tool": ""}', 422, "tool: should have at least 1"),
    (b'{"tool": "a", "level": "L1"}', 422, "level: unknown field"),
    (b'{"tool": "a", "arguments": []}', 422, "arguments: should be a JSON object"),
    (b'{"tool": "a", "target": [1]}', 422, "target: should be a string or a list of strings"),
    (b'{"tool": "a", "action": "peek"}', 422, "action: should be 'read'"),
    (b'{"tool": "a", "estimated_items": true}', 422, "estimated_items: should be a valid integer"),
    (b'{"tool": "a", "estimated_items": "5"}', 422, "estimated_items: should be a valid integer"),
    (b'{"tool": "a", "run_id": "%s"}' % (b"r" * 256), 422, "run_id: should have at most 255"),
    (b'{"tool": "a", "fields": 1, "arguments": {"fields": 2}}', 422, "not both"),
]
URLS = [
    ("GET", "/actions/not-an-id", 404, "no such action"),
    ("GET", "/actions/%ff%ed%a0%80", 404, "no such action"),
    ("GET", "/actions/a%0Ab", 404, "no such"),
    ("GET", "/actions/%00", 400, "NUL"),
    ("GET", "/actions?tool=%00", 400, "NUL"),
    ("GET", "/actions?status=done", 422, "status: should be one of"),
    ("GET", "/actions?stauts=pending", 422, "stauts: unknown query parameter"),
    ("GET", "/actions?cursor=x", 422, "cursor: should be the `next`"),
    ("GET", f"/actions?cursor={'0' * 32}", 422, "cursor: should be the `next`"),
    ("GET", "/actions?" + "tool=a&" * 1001, 400, "too many"),
    ("GET", "/actions/x?wait=soon", 422, "wait: should be a number"),
    ("GET", "/actions/x?wait=nan", 422, "wait:"),
    ("GET", "/actions/x?wait=61", 422, "wait: should be less than or equal to 60"),
    ("GET", "/actions/x?status=pending", 422, "status: unknown query parameter"),
    ("POST", "/actions/x/claim?claim_key=k", 422, "claim_key: unknown query parameter"),
    ("GET", "/", 404, "no such route"),
    ("GET", "/nothing", 404, "no such route"),
    ("POST", "/actions/x/redo", 404, "no such route"),
    ("DELETE", "/actions", 405, "POST"),
    ("POST", "/openapi.json", 404, "no such route"),
]


def send(client, method, path, content=None, **headers):
    headers["Authorization"] = f"Bearer {client.token}"
    return http.request(method, client.url + path, content=content, headers=headers)


def is_problem(response, status, cause):
    if response.headers["Content-Type"] != "application/problem+json":
        return False
    problem = response.json()
    return (
        response.status_code == problem["status"] == status
        and problem.keys() == {"type", "title", "status", "detail"}
        and cause in problem["detail"]
    )


def test_a_bad_body_is_a_problem_that_names_its_cause_and_makes_no_action(agent):
    replies = [(send(agent, "POST", "/actions", body), *expected) for body, *expected in BODIES]
    assert [
        (cause, r.text) for r, status, cause in replies if not is_problem(r, status, cause)
    ] == []
    assert not Action.objects.exists()


def test_a_bad_url_is_a_problem_that_names_its_cause(agent):
    replies = [(send(agent, method, path), *expected) for method, path, *expected in URLS]
    assert [
        (cause, r.text) for r, status, cause in replies if not is_problem(r, status, cause)
    ] == []


def test_a_chunked_body_is_read_up_to_the_same_limit(agent):
    assert send(agent, "POST", "/actions", iter([b'{"tool":', b'"a"}'])).status_code == 201
    assert is_problem(send(agent, "POST", "/actions", iter([b" " * 65536] * 48)), 413, "1 MiB")


def test_a_body_at_the_limits_is_taken(agent):
    deepest = arguments(b"[" * 62 + b"]" * 62)
    for body in (deepest, deepest.ljust(MIB)):
        assert send(agent, "POST", "/actions", body).status_code == 201


@pytest.mark.parametrize(
    "label",
    [
        "application/x-www-form-urlencoded",
        "multipart/form-data",
        "a/b; charset=hex",
        "a/b; c*=x''%ff",
    ],
)
def test_the_body_is_json_whatever_its_label(agent, label):
    response = send(agent, "POST", "/actions?wait=0", b'{"tool": "a"}', **{"Content-Type": label})
    assert response.status_code == 201


def test_a_bad_body_changes_no_action(agent, reviewer, desk):
    mail = agent.submit("mail.send", {"to": ["a@b"]})
    digest = mail["digest"]
    for client, verb, body, cause in [
        (reviewer, "decision", {"decision": "approve"}, "digest: required"),
        (reviewer, "decision", {"decision": "yes", "digest": digest}, "decision:"),
        (reviewer, "edit", {"digest": digest, "arguments": "to"}, "arguments:"),
        (agent, "claim", {"claim_key": 1}, "claim_key:"),
        (agent, "claim", [1], "the body"),
        (agent, "outcome", {"status": "pending"}, "status:"),
        (agent, "cancel", {"why": "x"}, "why: unknown field"),
    ]:
        assert cause in client.post(f"/actions/{mail['id']}/{verb}", body).expect(422)["detail"]
    assert Reply(send(agent, "GET", f"/actions/{mail['id']}")) == mail
