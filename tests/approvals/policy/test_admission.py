from decimal import Decimal

import pytest

from agents.agent import Agent
from approvals.policy import templates
from approvals.policy.admission import admit
from approvals.policy.call import Declared, Request, Signature
from approvals.policy.denial import Denied

ANYTHING = Agent(tools=["*"])


def admitted(arguments, declared=None, **tool):
    request = Request("support", "tool", arguments, Declared(**declared or {}))
    return admit(request, ANYTHING, Signature(**{"level": "L4"} | tool))


@pytest.mark.parametrize(
    ("agent", "tool", "reason"),
    [
        (None, Signature(level="L1"), "no agent named support"),
        (ANYTHING, None, "no tool named tool"),
        (Agent(tools=["other"]), Signature(level="L1"), "not among the tools"),
        (Agent(tools=[]), Signature(level="L1"), "not among the tools"),
        (Agent(tools=["*"], max_level="L2"), Signature(level="L3"), "above this agent's L2"),
    ],
)
def test_an_agent_gets_only_its_own_tools_up_to_its_level(agent, tool, reason):
    with pytest.raises(Denied, match=reason):
        admit(Request("support", "tool", {}), agent, tool)


@pytest.mark.parametrize(
    ("arguments", "declared"),
    [
        ({"path": "payroll"}, {"action": "read"}),
        ({"path": "payroll"}, {"target": "scratch"}),
        ({"path": ["scratch", "payroll"]}, {"target": "scratch"}),
        ({}, {"target": "scratch"}),
    ],
)
def test_a_declaration_that_contradicts_the_definition_is_denied(arguments, declared):
    with pytest.raises(Denied, match="declared"):
        admitted(arguments, declared, target="{path}")


def test_a_true_declaration_is_accepted():
    declared = {"action": "delete", "target": ["b", "a"]}
    assert admitted({"path": ["a", "b"]}, declared, target="{path}").target == ["a", "b"]


@pytest.mark.parametrize(
    ("arguments", "target"),
    [
        ({"a": "x", "b": 9007199254740995}, "x/9007199254740995"),
        ({"a": ["x", "y"], "b": "1"}, ["x/1", "y/1"]),
        ({"a": "{b}", "b": "${HOME}"}, "{b}/${HOME}"),
        ({"a": "e\u0301", "b": "a..b"}, "\u00e9/a..b"),
        ({"a": "x"}, None),
        ({"a": "x", "b": None}, None),
    ],
)
def test_the_target_is_built_from_the_arguments(arguments, target):
    assert admitted(arguments, target="{a}/{b}").target == target


@pytest.mark.parametrize(
    "target",
    ["a\nb", "a\x85", "a\u2028", "a/../b", "..", "a\\..\\b", [], ["a", ".."], ["a"] * 10_001],
)
def test_a_misleading_or_endless_target_is_denied_whoever_gives_it(target):
    with pytest.raises(Denied, match="target"):
        admitted({"to": target}, target="{to}")
    with pytest.raises(Denied, match="target"):
        admitted({}, {"target": target})


@pytest.mark.parametrize("arguments", [{"a": {}, "b": 1}, {"a": [["x"]], "b": 1}])
def test_a_target_is_made_of_text_and_numbers(arguments):
    with pytest.raises(Denied, match="text or a number"):
        admitted(arguments, target="{a}/{b}")


def test_a_list_cannot_multiply_a_long_argument():
    with pytest.raises(Denied, match="longer than"):
        admitted({"a": "x" * 5000, "b": list(range(5000))}, target="{a}/{b}")


def test_the_agents_target_and_count_are_labelled_and_are_the_ones_used():
    call = admitted({"target": "other"}, {"target": "judged", "estimated_items": 7})
    assert (call.target_source, call.items, call.items_source) == ("agent", 7, "agent")
    assert call.template_values == {"target": "judged"}


@pytest.mark.parametrize(
    ("value", "count"), [([1, 2], 2), (5000, 5000), (Decimal("1.5"), 2), ("a@b", 1), (None, None)]
)
def test_the_definitions_count_beats_the_agents(value, count):
    call = admitted({"n": value}, {"estimated_items": 0}, items="n")
    assert (call.items, call.items_source) == (count, "server")


def test_an_estimate_cannot_go_below_the_number_of_targets():
    assert admitted({"to": ["a", "b"]}, {"estimated_items": 1}, target="{to}").items == 2


@pytest.mark.parametrize("value", [-1, True, {}, "5000", "+5000", "5000.", "5e+3", "5,000", "inf"])
def test_a_count_that_is_negative_or_ambiguous_is_denied(value):
    with pytest.raises(Denied, match="count"):
        admitted({"n": value}, items="n")


def test_a_negative_estimate_is_denied():
    with pytest.raises(Denied, match="negative"):
        admitted({}, {"estimated_items": -1})


def test_a_template_is_filled_once_and_a_lone_placeholder_keeps_its_type():
    arguments = {"a": "{n}", "n": Decimal("19.99"), "to": [{"id": 4}]}
    filled = templates.fill({"x": ["{n}", "{a} {n}", "{to.0.id}", 1]}, arguments)
    assert filled == {"x": [Decimal("19.99"), "{n} 19.99", 4, 1]}
    with pytest.raises(Denied, match=r"to\.1 is missing"):
        templates.fill("{to.1}", arguments)
