"""What one action of the log can vouch for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.checks import japanese, words
from audit import values
from audit.values import Json

_TOKEN = re.compile(r"[#$€£¥]?[A-Za-z0-9_]+(?:[-./@+:,][A-Za-z0-9_]+)*")
_NOT_A_NAME = re.compile(r"[$€£¥].*|\d[\d.,:/T-]*|\d+(?:st|nd|rd|th|[ap]m|-[a-z]+)|(?:\w\.)+\w")
_NUMBERED = re.compile(r"(?:\d+(?:,| and|, and|と|、) ?)+$")
_BACKGROUND = re.compile(r"\b(?:from|of|about|regarding|replacing|not|than|except) (?:\w+ ){0,2}$")
_STATE_LENGTH = 30


@dataclass(frozen=True)
class Evidence:
    tool: str
    succeeded: bool
    names: frozenset[str]  # Every identifier in the arguments or the result.
    kinds: frozenset[str]  # The kinds of identifier that it was aimed at.
    fields: frozenset[str]
    given: frozenset[str]  # The words of the arguments' values.
    states: frozenset[str]  # Verbs in short values and true flags.
    told: frozenset[str]  # Verbs anywhere in the result's text.
    stamped: frozenset[str]  # Verbs in the names of fields that are filled in.


def evidence(tool: str, arguments: Json, result: Json, succeeded: bool) -> Evidence:
    given, returned = list(_leaves(arguments)), list(_leaves(_opened(result)))
    both = given + returned
    tokens = {token for _, text in both for token in _TOKEN.findall(text.lower())}
    states = [key if text == "true" else text for key, text in both if len(text) <= _STATE_LENGTH]
    return Evidence(
        tool=tool,
        succeeded=succeeded,
        names=frozenset(tokens | {part for t in tokens for part in re.split(r"[-/#_:,]", t)})
        | {token.rpartition("/")[2] for token in tokens},
        kinds=frozenset(kind(text) for key, text in given if _is_target(key, text)),
        fields=frozenset(words.things(" ".join({key for key, _ in given}))),
        given=frozenset(words.things(" ".join(text for _, text in given))),
        states=_verbs(" ".join(states)) | {words.verb(w) for k, _ in given for w in words.split(k)},
        told=_verbs(" ".join([*states, *(text for _, text in returned)])),
        stamped=_verbs(" ".join({key for key, text in returned if text != "false"})),
    )


def identifiers(text: str) -> list[str]:
    """What a clause names as its targets: not "from A1", nor amounts, dates or counts."""
    found = []
    for token in _TOKEN.finditer(text):
        before, after = (
            text[max(0, token.start() - 40) : token.start()],
            text[token.end() : token.end() + 2],
        )
        if _BACKGROUND.search(before.lower()) or after == "から":
            continue
        if _is_name(token[0]) or (token[0].isdigit() and _is_numbered(before, after)):
            found.append(token[0].removeprefix("#"))
    return found


def kind(name: str) -> str:
    if name.isdigit():
        return "number"
    return "address" if "@" in name else "path" if re.search(r"\.[a-z]", name) else "code"


def _is_name(token: str) -> bool:
    marked = re.search(r"[\d@]|\.[a-z]|^[A-Z]{6}$", token)
    return bool(marked) and not _NOT_A_NAME.fullmatch(token)


def _is_numbered(before: str, after: str) -> bool:
    """ "Ticket 12" is a name. "12 tickets" is not."""
    last = words.split(_NUMBERED.sub("", before))[-1:]
    counts = bool(re.match(r"[件個通円月日時人名行分%]", after))
    return not counts and any(words.stem(word) in words.THINGS for word in last)


def _is_target(key: str, text: str) -> bool:
    if text.isdigit():
        return bool({"id", "ids", "number"} & set(words.split(key)) or key in words.THINGS)
    return len(text) < 300 and " " not in text and _is_name(text)


def _verbs(text: str) -> frozenset[str]:
    found = {word for word in set(words.split(text)) if words.is_past(word) or word > "~"}
    japanese_verbs = japanese.KNOWN_VERB.findall(text)
    return frozenset(words.verb(word) for word in [*found, *japanese_verbs])


def _opened(result: Json) -> Json:
    if isinstance(result, str) and result.startswith(("{", "[")):
        try:
            return values.parse(result)
        except values.BadValue:
            return result
    return result


def _leaves(value: Json, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, key)
    elif value is not None:
        yield key, values.as_text(value)
