import json
import re
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from approvals.workspace import cautions, file
from approvals.workspace.schema import Invalid, Workspace

ROOT = Path(__file__).parents[3]
MINIMAL = (ROOT / "examples/minimal.yaml").read_text()
DOCUMENTED = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/workspace.md").read_text(), re.DOTALL)
RULE = "rules:\n  - name: r\n    effect: allow\n    "
TOOL = "tools:\n  t:\n    level: L1\n    "


def load(text):
    return Workspace.checked(file.read(text.encode()).sections)


def refusal(content):
    with pytest.raises((file.Unreadable, Invalid)) as raised:
        Workspace.checked((parsed := file.read(content)).sections)
    if isinstance(raised.value, Invalid):
        return "\n".join(map(parsed.describe, raised.value.problems))
    return str(raised.value)


def test_the_manuals_examples_load_and_survive_an_export():
    workspace = load("".join(DOCUMENTED))
    assert workspace.tools["ticket.update"].read.tool == "ticket.read"
    assert list(cautions.given(workspace, {"support-leads": 1})) == []
    assert load(file.write(workspace)).content_hash == workspace.content_hash


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (TOOL + "levle: L2", 4, "tools.t.levle: unknown key"),
        (TOOL + "level: L2", 4, "level is repeated from line 3"),
        ("tools:\n  t: {}", 2, "level: this key is required"),
        ("tools:\n  t:\n    level: 3", 3, "'L1', 'L2', 'L3' or 'L4'"),
        ("tools:\n  t*: {level: L1}", 2, "no `*`"),
        ("rules: []\ntools:", 2, "should be a mapping"),
        ("rules: {name: r}", 1, "should be a list"),
        (TOOL + "idempotent: yes", 4, "true or false"),
        (TOOL + "timeout: 30", 4, "such as 30s"),
        (TOOL + "target: {ticket}", 4, "in quotes"),
        (TOOL + "target: {a}/{b}", 4, "in quotes"),
        (TOOL + "target: {{a}}", 4, "in quotes"),
        (TOOL + "run: {http: {method: GET, url: https://a.example/{id}}}", 4, "in quotes"),
        (TOOL + "read: {tool: gone}", 4, "must be an L1 tool"),
        (TOOL + "rollback: {tool: gone}", 4, "no tool named gone"),
        (TOOL + "input_schema: {type: text}", 4, "not a JSON Schema"),
        (TOOL + 'description: "\\0"', 4, "NUL"),
        (TOOL + 'description: "\\ud800"', 4, "surrogate"),
        (TOOL + "description: \x07", 4, "U+0007"),
        (TOOL + "description: !!python/name:os.system", 4, "starts with !"),
        (TOOL + "idempotent: !!bool maybe", 4, "maybe is not"),
        (TOOL + "items: .inf", 4, ".inf is not"),
        (TOOL + "items: !!float [1]", 4, "starts with !"),
        (TOOL + "outputs: untrusted", 4, "unknown key"),
        (TOOL + "run: {ftp: {}}", 4, "ftp: unknown key"),
        ("rules: []\nalerts: []", 2, "alerts: unknown key"),
        (RULE + "when_tainted: deny", 4, "unknown key"),
        (RULE + "when: [{mood: a, op: exists}]", 4, "mood: unknown key"),
        (RULE + "targets: []", 4, "leave the key out"),
        (RULE + "targets:", 4, "leave the key out"),
        (RULE + "targets: *", 4, "starts with * in quotes"),
        (RULE + "targets: *.env", 4, "starts with * in quotes"),
        (RULE + "targets:\n      - a\n      - 7", 6, "should be text"),
        (RULE + "when: {argument: a, op: != , value: 1}", 4, "starts with !"),
        (RULE + "quorum: two", 4, "a whole number"),
        (RULE + "\n  - {name: r, effect: deny}", 5, "another rule is named r"),
        ("tools:\n\tt: {level: L1}", 2, "not tabs"),
        ("```yaml\nrules: []\n```", 1, "code fence"),
        (RULE + "tools:\u00a0a\n    levels: L1", 5, "no-break space"),
        ("rules: []\n---\nrules: []", 2, "another document"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, cause):
    message = refusal(text.encode())
    assert message.startswith(f"line {line}: "), message
    assert cause in message


def bomb(first):
    levels = (f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]" for n in range(4 if len(first) > 9 else 9))
    return "\n".join([f"a0: &a0 {first}", *levels]).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "should hold `tools`"),
        (b"%YAML 1.1\n---\nrules: []", "read as YAML 1.2"),
        (b"%YAML 1.3\n---\nrules: []", "remove the %YAML line"),
        (b"- a", "should hold `tools`"),
        (b"rules: []\n# caf\xe9 au lait", "line 2: the text can't be read; save the file as UTF-8"),
        (b"#" * (file.MAX_BYTES + 1), "larger than 10 MiB"),
        (bomb("x"), "aliases expanded"),
        (bomb("x" * 10_000), "aliases expanded"),
        (b"a: &a [*a]", "deeper than 64"),
        (b"a: " + b"[" * 70 + b"]" * 70, "deeper than 64"),
        (b"a:\n" + b"- " * 5000, "deeper than 64"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_workspace_file_is_refused(content, cause):
    assert cause in refusal(content)


def test_values_are_read_as_yaml_1_2():
    content = b"a: [NO, on, 12:30, 2030-01-02, =, <<, 19.99, 9007199254740995, true, ~]\n404: x"
    texts = ["NO", "on", "12:30", "2030-01-02", "=", "<<"]
    assert file.read(content).sections == {
        "a": [*texts, Decimal("19.99"), 9007199254740995, True, None],
        "404": "x",
    }


def test_json_is_a_workspace_file():
    sections = {"tools": {"t": {"level": "L1", "description": "稟議 👍"}}}
    assert load(json.dumps(sections, indent="\t")).content() == sections


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_means_the_same(encoding):
    content = MINIMAL.replace("\n", "\r\n").encode(encoding)
    assert file.read(content).sections == file.read(MINIMAL.encode()).sections


def test_a_merge_can_be_overridden_and_merged_again():
    text = """tools:
      a: &a {level: L1, items: 2}
      b: &b {<<: *a, level: L3}
      c: {<<: *b, items: 3}"""
    assert [(t.level, t.items) for t in load(text).tools.values()] == [
        ("L1", 2),
        ("L3", 2),
        ("L3", 3),
    ]


awkward = st.sampled_from(["NO", "1e3", "0o7", "1_0", "null", "<<", "=", "2030-01-02", "*", "{a}"])
texts = awkward | st.text("a :#-'\"\\\n\r\t\x85\u2028\ufeff\xa0👍", max_size=6)
numbers = st.integers() | st.sampled_from(["1E+3", "1.50", "-1E-7", "1.5E+30"]).map(Decimal)


@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(texts, texts | numbers | st.lists(texts, max_size=2), max_size=3))
@example({"a": Decimal("1E+3"), "<<": "a\n\n", "b": "a \n b", "c": "\n"})
def test_an_export_changes_no_version(value):
    when = {"argument": "a", "op": "==", "value": value}
    workspace = Workspace.checked({"rules": [{"name": "r", "effect": "deny", "when": when}]})
    assert load(file.write(workspace)).rules[0].version == workspace.rules[0].version
