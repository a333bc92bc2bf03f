from hypothesis import given, settings
from hypothesis import strategies as st

from agents.providers.aliases import alias
from tests.support.models import NAME

names = st.text("a._", max_size=6) | st.text(max_size=120)


@settings(derandomize=True, deadline=None, database=None)
@given(st.sets(names, max_size=30))
def test_aliases_are_legal_and_differ_for_different_names(names):
    aliases = {alias(name) for name in names}
    assert len(aliases) == len(names)
    assert all(map(NAME.fullmatch, aliases))


def test_saved_runs_can_rely_on_these_aliases():
    assert [alias(name) for name in ("ticket.update", "mail_send", "mail__send")] == [
        "ticket__update",
        "mail_send",
        "mail__send___3319689a7a18",
    ]
