import pytest

from ringi.evaluation.loading import Unusable, load

pytestmark = pytest.mark.usefixtures("site")

MISTAKES = [
    ("    expect:\n      answer:", "    expect:\n      anser:", r"line 30: .*anser: unknown key"),
    ("threshold: 1", "agent: other", "line 5: the key agent is repeated from line 4"),
    ("threshold: 1", "threshold: 90", "line 5: threshold: should be less than or equal to 1"),
    ("agent: support", "agent: suport", "line 4: agent: the workspace has no agent named suport"),
    ("workspace: workspace.yaml", "workspace: gone.yaml", "gone.yaml can't be read: No such"),
    ("mail.send, verdict", "mail, verdict", "line 32: .*no tool named mail$"),
    ("private: 555-0142", "private: 555-0124", "line 34: .*is in no input, no answer"),
    ("{result: sent}", "{result: sent, timeout: true}", "line 17: .*give only one of"),
    ("decision: approve, tamper", "decision: reject, tamper", "need `decision: approve`"),
    ("target, cleared up", "target", "another case is named an ambiguous target"),
]


@pytest.mark.parametrize(("right", "wrong", "message"), MISTAKES)
def test_a_mistake_in_the_cases_is_named(examples, tmp_path, right, wrong, message):
    (tmp_path / "workspace.yaml").write_text((examples / "workspace.yaml").read_text())
    text = (examples / "cases.yaml").read_text()
    (tmp_path / "cases.yaml").write_text(text.replace(right, wrong, 1))
    with pytest.raises(Unusable, match=message):
        load(tmp_path / "cases.yaml")


def test_a_mistake_in_the_workspace_is_blamed_on_that_file(write):
    path = write([{"name": "a", "input": "b"}], rules=[{"name": "r", "efect": "deny"}])
    with pytest.raises(Unusable, match=r"(?s)workspace.yaml can't be used.*efect: unknown key"):
        load(path)


def test_no_cases_is_no_pass(write):
    with pytest.raises(Unusable, match="cases: give one value or a list"):
        load(write([]))
