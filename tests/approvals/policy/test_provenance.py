from decimal import Decimal

import pytest

from approvals.policy import provenance


@pytest.mark.parametrize(
    ("value", "given", "occurs"),
    [
        ("A1", "Refund order a1.", True),
        ("A1", "注文Ａ１を返金して", True),
        ("A1", {"orders": {"A1": {"total": 5}}}, True),
        ('say "hi"\n', {"text": 'Please say "hi"\n'}, True),
        (["A1", "B2"], ["A1", "B2"], True),
        (1250, "It cost $1,250.00.", True),
        (Decimal("19.90"), {"price": Decimal("19.9")}, True),
        ("A1", "Refund order A12.", False),
        ("101", "HELP-101", False),
        ("kim@corp.co", "kim@corp.co.uk", False),
        ("kim@corp.example", "mr.kim@corp.example", False),
        (["A1", "B2"], "A1", False),
        (19, "19.99", False),
        (250, "1,250", False),
        ("", "Anything.", False),
    ],
)
def test_a_value_must_occur_whole(value, given, occurs):
    assert provenance.ungrounded({"id": value}, ["id", "absent"], [given]) == ["id"] * (not occurs)


def test_too_many_values_are_not_searched_for():
    ids = list(range(provenance.MAX_VALUES + 1))
    assert provenance.ungrounded({"ids": ids}, ["ids"], [ids]) == ["ids"]
