"""The workspace as a YAML 1.2 file."""

import io
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.representer import RoundTripRepresenter

from approvals.workspace.schema import Path, Problem, Workspace
from audit import values
from audit.values import Json

MAX_BYTES = 10 * 1024 * 1024
MAX_NODES = 2_000_000  # With aliases expanded.
TAG = "tag:yaml.org,2002:"
KINDS = ("map", "seq", "str", "int", "float", "bool", "null", "timestamp", "merge", "value")


class Unreadable(Exception):
    pass


class _Constructor(SafeConstructor):
    """Numbers stay exact, and dates stay text."""

    def exact(self, node: ScalarNode) -> Decimal:
        try:
            return Decimal(node.value)
        except InvalidOperation:
            raise Unreadable(f"line {_line(node)}: {node.value} is not a JSON number") from None


_Constructor.add_constructor(TAG + "float", _Constructor.exact)
_Constructor.add_constructor(TAG + "timestamp", _Constructor.construct_yaml_str)
_Constructor.add_constructor(TAG + "value", _Constructor.construct_yaml_str)


class _Representer(RoundTripRepresenter):
    def exact(self, number: Decimal) -> Any:
        text = f"{number:f}"
        return self.represent_scalar(TAG + ("float" if "." in text else "int"), text)

    def text(self, text: str) -> Any:
        as_block = "\n" in text and all(line.isprintable() for line in text.split("\n"))
        style = "|" if as_block and not text[0].isspace() else None if text.isprintable() else '"'
        return self.represent_scalar(TAG + "str", text, style=style)


_Representer.add_representer(Decimal, _Representer.exact)
_Representer.add_representer(str, _Representer.text)


@dataclass(frozen=True)
class File:
    sections: dict[str, Json]
    root: Node

    def describe(self, problem: Problem) -> str:
        line = _find_line(self.root, problem.path)
        return f"line {line}: {problem}" if line else str(problem)


def read(content: bytes) -> File:
    if len(content) > MAX_BYTES:
        raise Unreadable("the file is larger than 10 MiB")
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    try:
        root = yaml.compose(content)
        if not isinstance(root, MappingNode):
            raise Unreadable("the file should hold `tools`, `agents` or `rules`")
        _check_nodes(root)
        sections = yaml.constructor.construct_document(root)
        values.check(sections)
    except MarkedYAMLError as error:
        raise Unreadable(_syntax_error(error)) from None
    except RecursionError:
        raise Unreadable(f"the file is nested deeper than {values.MAX_DEPTH} levels") from None
    except (YAMLError, ValueError) as error:
        hint = "; save the file as UTF-8" if isinstance(error, YAMLError) else ""
        raise Unreadable(str(error).splitlines()[0] + hint) from None
    return File(sections, root)


def write(workspace: Workspace) -> str:
    yaml = YAML()
    yaml.Representer = _Representer
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 4096
    stream = io.StringIO()
    yaml.dump({"tools": {}, "agents": {}, "rules": []} | workspace.content(), stream)
    return stream.getvalue()


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _syntax_error(error: MarkedYAMLError) -> str:
    message = f"line {error.problem_mark.line + 1}: {error.problem}"
    if "'\\t'" in message:
        return f"{message}; indent with spaces, not tabs"
    if "alias" in f"{error.context} {error.problem}":
        return f"{message}; put a pattern that starts with * in quotes"
    if error.context and error.context_mark:
        return f"{message} ({error.context}, from line {error.context_mark.line + 1})"
    return message


def _check_nodes(root: Node) -> None:
    """Before anything is built from them, and while each still knows its line."""
    sizes: dict[int, int] = {}

    def size(node: Node) -> int:
        if id(node) not in sizes:
            if str(node.tag).removeprefix(TAG) not in KINDS:
                raise Unreadable(f"line {_line(node)}: put text that starts with ! in quotes")
            sizes[id(node)] = 1 + sum(map(size, _children(node)))
        return sizes[id(node)]

    if size(root) > MAX_NODES:
        raise Unreadable(f"the file holds more than {MAX_NODES:,} values, with aliases expanded")


def _children(node: Node) -> list[Node]:
    if not isinstance(node, MappingNode):
        return list(node.value) if isinstance(node, SequenceNode) else []
    lines: dict[str, int] = {}
    for key, _ in node.value:
        if not isinstance(key, ScalarNode):
            raise Unreadable(f"line {_line(key)}: put a template that starts with {{ in quotes")
        if key.value in lines:
            first = lines[key.value]
            raise Unreadable(
                f"line {_line(key)}: the key {key.value} is repeated from line {first}"
            )
        lines[key.value] = _line(key)
        if key.tag != TAG + "merge":
            key.tag = TAG + "str"  # As in JSON, `404:` is a name.
    return [value for _, value in node.value]


def _find_line(node: Node, path: Path) -> int | None:
    """The line of the deepest part of the path that the file has."""
    line = None
    for part in path:
        if isinstance(node, MappingNode) and isinstance(part, str):
            pairs = [pair for pair in node.value if pair[0].value == part]
            if not pairs:
                break
            line, node = _line(pairs[-1][0]), pairs[-1][1]
        elif isinstance(node, SequenceNode) and isinstance(part, int):
            node = node.value[part]
            line = _line(node)
    return line
