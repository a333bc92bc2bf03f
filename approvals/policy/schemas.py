"""JSON Schema for arguments: exact numbers, no fetched `$ref`, and no unbounded pattern."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any

import regex
from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from approvals.policy.denial import Denied
from audit import values
from audit.values import Json

PATTERN_SECONDS = 0.1


def _search(pattern: str, text: str) -> bool:
    return regex.search(pattern, text, timeout=PATTERN_SECONDS) is not None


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


def _is_integer(_: Any, value: Json) -> bool:
    return values.is_number(value) and Decimal(value) == Decimal(value).to_integral_value()


@cache
def _exact(draft: Any) -> Any:
    keywords = {
        "pattern": _pattern,
        "patternProperties": _pattern_properties,
        "additionalProperties": _additional_properties,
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
        validators.validator_for(schema, default=Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        where = ".".join(map(str, error.absolute_path))
        raise ValueError(f"not a JSON Schema: at {where}, {error.message}") from None
    parts = list(_parts(schema))
    for part in parts:
        try:
            resolve(schema, part)
        except Unresolvable:
            raise ValueError(f"$ref {part['$ref']} is not in this schema") from None
    if {"patternProperties", "unevaluatedProperties"} <= {key for part in parts for key in part}:
        raise ValueError("with patternProperties, use additionalProperties")
    return schema


def _parts(schema: Json) -> Iterator[dict[str, Json]]:
    if isinstance(schema, dict):
        yield schema
        for part in DRAFT202012.subresources_of(schema):
            yield from _parts(part)


def resolve(root: dict[str, Json], schema: Json) -> dict[str, Json]:
    """A part of `root` together with what its `$ref` points to."""
    if not isinstance(schema, dict):
        return {}
    if "$ref" not in schema:
        return schema
    resolver = Registry().resolver_with_root(DRAFT202012.create_resource(root))
    referred = resolver.lookup(schema["$ref"]).contents
    return (referred if isinstance(referred, dict) else {}) | schema


def _with_defaults(root: dict[str, Json], schema: Json, value: Json, depth: int = 0) -> Json:
    if depth > values.MAX_DEPTH:
        raise Denied("The schema's defaults never end.")
    schema = resolve(root, schema)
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
        error = best_match(_validator(schema).iter_errors(filled))
    except TimeoutError:
        raise Denied("A pattern in the tool's schema takes too long on these arguments.") from None
    except ArithmeticError:
        raise Denied("A number is too large to check against the tool's schema.") from None
    if error is None:
        return filled
    where = ".".join(map(str, error.absolute_path))
    message = regex.sub(r"Decimal\('([^']*)'\)", r"\1", error.message)
    raise Denied(f"The arguments don't fit the schema: {where + ': ' if where else ''}{message}.")
