"""What programs may rely on, a line each. `python -m tests.release.surface` pins what is new."""

import ast
import inspect
import os
import re
import tempfile
from pathlib import Path

import django

import ringi_client

PINNED = Path(__file__).with_name("surface.txt")
INTERNAL = re.compile(r"\.run\.mcp|\.(python|run\.agent)\.")  # No file is written in these forms.
ROOT = Path(__file__).parents[2]


def pinned():
    return set(PINNED.read_text().splitlines())


def present():
    from approvals.api.v1 import api
    from approvals.workspace.schema import Workspace
    from ringi.commands import ringi
    from ringi.evaluation.cases import Cases

    lines = {
        *_routes(api.get_openapi_schema()),
        *_commands(ringi, "ringi"),
        *_settings(),
        *_client(),
    }
    for name, model in (("workspace", Workspace), ("cases", Cases)):
        schema = model.model_json_schema()
        lines |= set(_keys(schema, schema, f"{name} ", is_input=True))
    return {line for line in lines if not INTERNAL.search(line)}


def _keys(root, schema, path, *, is_input):
    """An input may not become required, nor a reply's field optional, so each has its own line."""
    if "$ref" in schema:
        target = root
        for part in schema["$ref"].split("/")[1:]:
            target = target[part]
        schema = target
    for value in schema.get("enum", []):
        yield f"{path} = {value}"
    for name, member in schema.get("properties", {}).items():
        here = f"{path}.{name}".replace(" .", " ")
        is_optional = name not in schema.get("required", [])
        yield from [here, *([f"{here} (optional)"] if is_input and is_optional else [])]
        yield from _keys(root, member, here, is_input=is_input)
    inner = [schema.get("items"), schema.get("additionalProperties")]
    for each in [*inner, *schema.get("patternProperties", {}).values()]:
        if isinstance(each, dict):
            yield from _keys(root, each, f"{path}.*", is_input=is_input)
    for each in [*schema.get("anyOf", []), *schema.get("oneOf", []), *schema.get("allOf", [])]:
        yield from _keys(root, each, path, is_input=is_input)


def _routes(document):
    def schema(part):
        return part.get("content", {}).get("application/json", {}).get("schema", {})

    seen = set()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield from (
                f"{route} ?{each['name']}"
                for each in operation["parameters"]
                if each["in"] == "query"
            )
            body = schema(operation.get("requestBody", {}))
            yield from _keys(document, body, f"{route} takes ", is_input=True)
            for status, response in operation["responses"].items():
                name = schema(response).get("$ref", "").rpartition("/")[2]
                yield f"{route} answers {status} {name}".strip()
                if name not in seen:
                    seen.add(name)
                    yield from _keys(document, schema(response), f"{name} ", is_input=False)


def _commands(command, name):
    yield name
    for place, parameter in enumerate(command.params, 1):
        for option in (each if each.startswith("-") else f"#{place}" for each in parameter.opts):
            yield from [
                f"{name} {option}",
                *[f"{name} {option} (optional)"] * (not parameter.required),
            ]
    for word, below in getattr(command, "commands", {}).items():
        yield from _commands(below, f"{name} {word}")


def _settings():
    for path in (ROOT / "docs").glob("*.md"):
        for cell in re.findall(r"^\| `[A-Z][^|]*", path.read_text(), re.M):
            yield from (f"setting {name}" for name in re.findall(r"`([A-Z]+_[A-Z_]+)`", cell))


def _client():
    classes = {name: getattr(ringi_client, name) for name in ringi_client.__all__}
    for name, kind in (classes | {"Ringi.aio": type(ringi_client.Ringi().aio)}).items():
        yield (path := f"ringi_client.{name}")
        yield from (f"{path} is a {base.__name__}" for base in kind.__mro__[1:-1])
        for member in [*vars(kind), *inspect.get_annotations(kind)]:
            if not member.startswith("_") or (name, member) == ("Ringi", "__init__"):
                yield from _member(f"{path}.{member}", getattr(kind, member, None))
    # The adapters can't be imported beside the server, so their source is read.
    for file in (ROOT / "client/ringi_client").glob("[!_]*.py"):
        for node in ast.parse(file.read_text()).body:
            yield from _definitions(node, f"ringi_client.{file.stem}")


def _member(path, value):
    yield path
    parameters = inspect.signature(value).parameters if inspect.isfunction(value) else {}
    for place, each in enumerate(parameters.values()):
        where = "keyword" if each.kind == each.KEYWORD_ONLY else f"argument {place}:"
        yield from [f"{path} {where} {each.name}"] * (place > 0)


def _definitions(node, within):
    name = getattr(node, "name", None) or getattr(getattr(node, "target", None), "id", "_")
    if name.startswith("_") and name != "__init__":
        return
    yield (path := f"{within}.{name}")
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            yield from _definitions(member, path)
    elif hasattr(node, "args"):
        yield from (f"{path} argument {n}: {each.arg}" for n, each in enumerate(node.args.args))
        yield from (f"{path} keyword {each.arg}" for each in node.args.kwonlyargs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(RINGI_HOME=home, DJANGO_SETTINGS_MODULE="ringi.settings")
        django.setup()
        PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | present())))
