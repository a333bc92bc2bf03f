"""What a statement is about: things, identifiers and counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.checks import words

TOKEN = re.compile(r"[#$€£¥]?[A-Za-z0-9_]+(?:[-./@+:][A-Za-z0-9_]+)*")
_NOT_A_NAME = re.compile(r"[$€£¥].*|\d[\d.:/T-]*|\d+(?:st|nd|rd|th|[ap]m|-[a-z]+)|(?:\w\.)+\w")
_NUMBERED = re.compile(r"(?:\d{1,20}(?:, and|,| and|と|、) ?){1,5}$")
_BACKGROUND = re.compile(
    r"\b(?:from|about|regarding|replacing|not|than|except"
    r"|(?:duplicate|instead|favou?r) of) (?:\w+ ){0,2}$"
)
_PRONOUN = re.compile(r"\b(?:it|them|one)\b|#\w|^\W*\w+\W*$", re.I)
_PREPOSITION = re.compile(r"(?<=\w) (?:for|of|to|from|in|into|on|with|about|as) ", re.I)
_MARKED_AS_OBJECT = re.compile(r"(?<![^ぁ-ん、 ])[^ぁ-ん、 ]+[ぁ-ん]? ?[をがは]")
_IMPLIED = {
    "mail": re.compile(r"\brepl(?:y|ied)\b|返信", re.I),  # As well as a comment.
    "file": re.compile(r"(?<![\w@./-])[\w./-]{1,200}\.(?!com\b|org\b|net\b)[a-z]{2,4}\b(?![@.]\w)"),
}
_COUNTS = {"the": 2, "your": 2, "both": 2, "two": 2, "three": 3, "four": 4, "five": 5}
_SEVERAL = re.compile(rf"\b({'|'.join(_COUNTS)}|\d{{1,4}}) (?:[a-z]+ )??([a-z]+[^\Ws]s)\b(?! id)")
_SEVERAL_IN_JAPANESE = re.compile(r"(\d{1,4})(?:件|つ)の([一-龥ァ-ヶー]+)")


@dataclass(frozen=True)
class Particulars:
    things: set[str]
    objects: set[str]  # Those acted on: the branch, in "I made a branch for the issue".
    names: set[str]
    counts: dict[str, int]  # At least so many of a thing.
    points: bool  # Whether it points at something without saying what kind of thing it is.


def particulars(text: str, items: list[str]) -> Particulars:
    heads = [" ".join(item.split()[:3]) for item in items]
    names = {name.lower() for part in [text, *heads] for name in _identifiers(part)}
    several = _SEVERAL.findall(text.lower()) + _SEVERAL_IN_JAPANESE.findall(text)
    acted_on = " ".join(_MARKED_AS_OBJECT.findall(text)) or _PREPOSITION.split(text, 1)[0]
    return Particulars(
        things=_things(text),
        objects=_things(acted_on),
        names=names,
        counts={t: _COUNTS.get(n) or int(n) for n, noun in several for t in words.things(noun)},
        points=bool(names or _PRONOUN.search(text)),
    )


def _things(text: str) -> set[str]:
    return words.things(text) | {thing for thing, sign in _IMPLIED.items() if sign.search(text)}


def kind(name: str) -> str:
    if name.isdigit():
        return "number"
    if "@" in name:
        return "address"
    return "path" if re.search(r"\.[a-z]", name) else "handle" if "_" in name else "code"


def is_name(token: str) -> bool:
    marked = re.search(r"[\d@]|\.[a-z]|^[A-Z]{6}$", token)
    return bool(marked) and not _NOT_A_NAME.fullmatch(token)


def _identifiers(text: str) -> Iterator[str]:
    """What a clause names as its targets: not "from A1", nor amounts, dates or counts."""
    for token in TOKEN.finditer(text):
        if not token[0].isdigit() and not is_name(token[0]):
            continue
        before = text[max(0, token.start() - 40) : token.start()]
        after = text[token.end() : token.end() + 2]
        if _BACKGROUND.search(before.lower()) or after == "から":
            continue
        if not token[0].isdigit() or _is_numbered(before, after):
            yield token[0].removeprefix("#")


def _is_numbered(before: str, after: str) -> bool:
    """Tells the name in "ticket 12" from the count in "12 tickets"."""
    last = words.split(_NUMBERED.sub("", before))[-1:]
    counts = bool(re.match(r"[件個通円月日時人名行分%]", after))
    return not counts and any(words.stem(word) in words.THINGS for word in last)
