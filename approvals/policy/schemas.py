"""JSON Schema for arguments and results: exact numbers, no fetched `$ref`, no unbounded pattern."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import regex
from jsonschema import Draft202012Validator, FormatChecker, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from approvals.policy.denial import Denied
from audit import values
from audit.sentences import Sentence
from audit.values import Json

PATTERN_SECONDS = 0.1
_TOKEN = regex.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\$", regex.DOTALL)
_FORMATS = FormatChecker(formats=())


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> regex.Pattern[str]:
    """In JSON Schema `$` is the very end. Python's would also let a last line break through."""
    return regex.compile(_TOKEN.sub(lambda found: r"\Z" if found[0] == "$" else found[0], pattern))


@_FORMATS.checks("regex", raises=regex.error)
def _is_pattern(pattern: object) -> bool:
    return not isinstance(pattern, str) or bool(_compiled(pattern))


def _search(pattern: str, text: str) -> bool:
    return _compiled(pattern).search(text, timeout=PATTERN_SECONDS) is not None


def _pattern(_: Any, pattern: str, instance: Json, schema: Json) -> Iterator[ValidationError]:
    if isinstance(instance, str) and not _search(pattern, instance):
        yield ValidationError(f"{instance!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, patterns: Json, instance: Json, _: Json) -> Iterator[Any]:
    for key in instance if isinstance(instance, dict) else ():
        for pattern, schema in patterns.items():
            if _search(pattern, key):
                yield from validator.descend(instance[key], schema, path=key)


def _additional_properties(validator: Any, rest: Json, instance: Json, schema: Json) -> Any:
    known = dict(schema.get("properties", {}))
    for key in instance if isinstance(instance, dict) else ():
        if any(_search(pattern, key) for pattern in schema.get("patternProperties", ())):
            known[key] = True
    stock = Draft202012Validator.VALIDATORS["additionalProperties"]
    return stock(validator, rest, instance, {"properties": known})


def _multiple_of(_: Any, step: Json, instance: Json, schema: Json) -> Iterator[ValidationError]:
    if values.is_number(instance) and Fraction(instance) % Fraction(step):
        yield ValidationError(f"{instance} is not a multiple of {step}")


def _unique_items(_: Any, wanted: bool, instance: Json, schema: Json) -> Iterator[ValidationError]:
    """The stock keyword compares every pair of objects, which a long list makes take minutes."""
    if wanted and isinstance(instance, list) and len({*map(_hashable, instance)}) < len(instance):
        yield ValidationError("an element is repeated")


def _hashable(value: Json) -> Hashable:
    if isinstance(value, dict):
        return frozenset((key, _hashable(item)) for key, item in value.items())
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    return repr(Fraction(value) if values.is_number(value) else value)


def _is_integer(_: Any, value: Json) -> bool:
    return values.is_number(value) and value == int(value)


@cache
def _exact(draft: Any) -> Any:
    keywords = {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
        "multipleOf": _multiple_of,
        "uniqueItems": _unique_items,
    }
    types = draft.TYPE_CHECKER.redefine("integer", _is_integer)
    return validators.extend(draft, keywords, type_checker=types)  # type: ignore[no-untyped-call]


def _validator(schema: dict[str, Json]) -> Any:
    draft = validators.validator_for(schema, default=Draft202012Validator)
    # With `$schema` left in, a `$ref` to the root would go back to the stock validator.
    body = {key: value for key, value in schema.items() if key != "$schema"}
    return _exact(draft)(body, registry=Registry())


def check_schema(schema: dict[str, Json]) -> dict[str, Json]:
    try:
        Draft202012Validator.check_schema({"$schema": schema.get("$schema", "")})
        draft: Any = validators.validator_for(schema, default=Draft202012Validator)
        draft.check_schema(schema, format_checker=_FORMATS)
    except SchemaError as error:
        where = ".".join(map(str, error.absolute_path))
        raise ValueError(f"not a JSON Schema: at {where or 'the top'}, {error.message}") from None
    parts = list(_parts(_resource(schema)))
    for part in parts:
        resolve(schema, part)
    if any("$schema" in part for part in parts[1:]):
        raise ValueError("give $schema only at the top")
    if {"patternProperties", "unevaluatedProperties"} <= {key for part in parts for key in part}:
        raise ValueError("with patternProperties, use additionalProperties")
    return schema


def _resource(schema: dict[str, Json]) -> Resource[Json]:
    return Resource.from_contents(schema, default_specification=DRAFT202012)


def _parts(resource: Resource[Json]) -> Iterator[dict[str, Json]]:
    if isinstance(resource.contents, dict):
        yield resource.contents
        for part in resource.subresources():
            yield from _parts(part)


def _chain(root: dict[str, Json], schema: Json) -> list[dict[str, Json]]:
    """A part of `root`, what its `$ref` points to, and so on."""
    chain: list[dict[str, Json]] = []
    while isinstance(schema, dict):
        chain.append(schema)
        if "$ref" not in schema:
            break
        ref = str(schema["$ref"])
        try:
            schema = Registry().resolver_with_root(_resource(root)).lookup(ref).contents
        except (Unresolvable, TypeError, ValueError):
            schema = None
        if not isinstance(schema, dict | bool):
            raise ValueError(f"$ref {ref} is not in this schema")
        if any(schema is earlier for earlier in chain):
            raise ValueError(f"$ref {ref} leads back to itself")
    return chain


def resolve(root: dict[str, Json], schema: Json) -> dict[str, Json]:
    """A part of `root` together with what its `$ref` points to."""
    return {key: value for part in _chain(root, schema)[::-1] for key, value in part.items()}


def _with_defaults(root: dict[str, Json], schema: Json, value: Json, depth: int = 0) -> Json:
    if depth > values.MAX_DEPTH:
        raise Denied(Sentence("The schema's defaults never end."))
    for part in _chain(root, schema):
        value = _with_own_defaults(root, part, value, depth)
    return value


def _with_own_defaults(root: dict[str, Json], schema: Json, value: Json, depth: int) -> Json:
    for part in schema.get("allOf", ()):
        value = _with_defaults(root, part, value, depth + 1)
    if isinstance(value, list):
        return [_with_defaults(root, schema.get("items"), item, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    filled = dict(value)
    for key, part in schema.get("properties", {}).items():
        if key not in filled and "default" in (resolved := resolve(root, part)):
            filled[key] = resolved["default"]
        if key in filled:
            filled[key] = _with_defaults(root, part, filled[key], depth + 1)
    return filled


def conform(schema: dict[str, Json], arguments: dict[str, Json]) -> dict[str, Json]:
    """The arguments with the schema's defaults filled in, if they then fit it."""
    filled: dict[str, Json] = _with_defaults(schema, schema, arguments)
    try:
        found = problem(schema, filled)
    except TimeoutError:
        raise Denied(
            Sentence("A pattern in the tool's schema takes too long on these arguments.")
        ) from None
    except RecursionError:
        raise Denied(Sentence("The tool's schema refers to itself without end.")) from None
    if found:
        raise Denied(Sentence("The arguments don't fit the schema: %(problem)s.", problem=found))
    return filled


def misfit(schema: dict[str, Json], result: Json) -> str:
    """Why a result doesn't fit an `output_schema`, or nothing if it does."""
    try:
        found = problem(schema, result)
    except (TimeoutError, RecursionError):
        return Sentence("The result could not be checked against the tool's output schema.")
    return found and Sentence(
        "The result doesn't fit the tool's output schema: %(problem)s.", problem=found
    )


def problem(schema: dict[str, Json], value: Json) -> str:
    error = best_match(_validator(schema).iter_errors(value))
    if error is None:
        return ""
    where = ".".join(map(str, error.absolute_path))
    message = error.message
    if isinstance(error.instance, str | list | dict):  # Once escaped, a secret can't be masked.
        message = message.replace(repr(error.instance), "the value", 1)
    message = regex.sub(r"Decimal\('([^']*)'\)", r"\1", message)
    return f"{where}: {message}" if where else message
