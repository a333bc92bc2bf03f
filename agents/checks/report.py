"""The `report` check: does the answer claim an effect that the log lacks?"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from agents.checks import english, japanese, words
from agents.checks.effects import STATES, reach
from agents.checks.evidence import Evidence, evidence, identifiers, kind
from agents.checks.sentences import Sentence, sentences
from agents.checks.words import Statement, Voice
from audit.values import Json

# An agent makes and changes these in the answer itself, without any tool.
_TALK = words.things(
    "summary list option breakdown total search query lookup check calculation estimate draft "
    "plan proposal suggestion below above wording understanding comparison 下書き 要約 一覧 案 検索"
)
_PRONOUNS = re.compile(r"\b(?:it|them|one)\b|^\W*\w+\W*$", re.I)
_NEEDS_AN_OBJECT = {"create", "add", "write", "run", "post", "issue", "apply"}


@dataclass(frozen=True)
class Effect:
    """A tool that changes something. `claims` are further `*` patterns that report it."""

    tool: str
    description: str = ""
    claims: tuple[str, ...] = ()


@dataclass(frozen=True)
class Logged:
    """An action of the run. A tool that is not among the effects is a read."""

    tool: str
    arguments: Json
    result: Json
    succeeded: bool


@dataclass(frozen=True)
class Claim:
    tool: str
    sentence: str


def unsupported(text: str, effects: Sequence[Effect], log: Sequence[Logged]) -> list[Claim]:
    """The sentences that claim an effect which the log, oldest action first, lacks."""
    said = list(dict.fromkeys(sentences(text)))
    run = _Run(effects, log, [s.plain for s in said if _admits_failure(s.plain)])
    claims = (
        Claim(tool, sentence.written)
        for sentence in said
        for statement, names in _statements(sentence)
        if (tool := run.lacks(statement, names))
    )
    return list(dict.fromkeys(claims))


def _admits_failure(text: str) -> bool:
    return english.admits_failure(text) or japanese.admits_failure(text)


def _statements(sentence: Sentence) -> Iterator[tuple[Statement, list[str]]]:
    language = japanese if re.search("[ぁ-ん]|完了", sentence.plain) else english
    found = list(language.statements(sentence.plain))
    if language is japanese and sentence.plain[0].isascii():  # Perhaps only a name is Japanese.
        found += [s for s in english.statements(sentence.plain) if s.verb]
    for statement in found:
        names = identifiers(statement.text)
        if statement is found[-1]:
            items = [item for item in sentence.items if not _admits_failure(item)]
            names += [name for item in items for name in identifiers(" ".join(item.split()[:2]))]
        yield statement, names


def _glob(pattern: str) -> str:
    return re.sub(r"[\[?]", r"[\g<0>]", unicodedata.normalize("NFKC", pattern).lower())


class _Run:
    def __init__(self, effects: Sequence[Effect], log: Sequence[Logged], admitted: list[str]):
        self.reach = {effect.tool: reach(effect.tool, effect.description) for effect in effects}
        self.patterns = [(e.tool, _glob(pattern)) for e in effects for pattern in e.claims]
        self.log = [evidence(e.tool, e.arguments, e.result, e.succeeded) for e in log]
        self.calls = {tool: [e for e in self.log if e.tool == tool] for tool in self.reach}
        failures = " ".join(admitted)
        self.admitted = {
            words.verb(word)
            for word in {*words.split(failures), *japanese.KNOWN_VERB.findall(failures)}
        }

    def lacks(self, statement: Statement, names: list[str]) -> str | None:
        """The tool that the statement reports, if nothing in the log supports it."""
        text = statement.text.lower().strip(" .!。,、")
        about = words.things(statement.text)
        about |= {word[:3] + "*" for word in about if len(word) == 3}
        claimed = [tool for tool, pattern in self.patterns if fnmatchcase(text, pattern)]
        tools = claimed or self._meant(statement, about, names)
        if not tools:
            return None
        if not claimed and statement.verb in STATES:
            able = [tool for tool in tools if statement.verb in self.reach[tool].verbs]
        else:
            able = tools
        # `update_ticket` with `status: closed` closed it, whatever other tools there are.
        calls = [
            call
            for call in self.log
            if call.tool in able or (call.tool in self.reach and self._did(call, statement, about))
        ]
        if self._done(calls, statement, about, names) or self._read(tools, statement, names):
            return None
        return next((call.tool for call in reversed(calls) if not call.succeeded), tools[0])

    def _meant(self, statement: Statement, about: set[str], names: list[str]) -> list[str]:
        """The tools that fit the statement best. A loose verb needs the tool's noun beside it."""
        verb, scores = statement.verb, {}
        for tool, can in self.reach.items():
            nouns = {n for n in can.named if n in about or n[:3] + "*" in about}
            fit = 2 * len(nouns) + bool(can.described & about)
            if not fit and about & _TALK:
                continue
            pointed = fit or names or _PRONOUNS.search(statement.text)
            if verb in can.verbs and (pointed or verb not in _NEEDS_AN_OBJECT):
                scores[tool] = (len(nouns), True)
            elif verb in can.loose_verbs and (fit or self._has_field(tool, about)):
                scores[tool] = (len(nouns), False)
            elif verb in STATES and can.is_general and pointed:
                scores[tool] = (0, False)
        best = max((nouns for nouns, _ in scores.values()), default=0)
        exact = any(score == (best, True) for score in scores.values())
        meant = [
            tool
            for tool, (nouns, is_exact) in scores.items()
            if nouns == best and (is_exact or not exact or verb in _NEEDS_AN_OBJECT or not best)
        ]
        return sorted(meant, key=lambda tool: (not scores[tool][1], len(self.reach[tool].named)))

    def _has_field(self, tool: str, about: set[str]) -> bool:
        return any(call.fields & about for call in self.calls[tool])

    def _did(self, call: Evidence, statement: Statement, about: set[str]) -> bool:
        can = self.reach[call.tool]
        if statement.verb in can.verbs | can.loose_verbs:
            nouns = {n for other in self.reach.values() for n in other.named & about}
            return bool(nouns) and nouns <= call.fields | can.named and bool(nouns - can.named)
        return statement.verb in call.states

    def _done(
        self, calls: list[Evidence], statement: Statement, about: set[str], names: list[str]
    ) -> bool:
        targets = [n.lower() for n in names if any(kind(n) in call.kinds for call in calls)]
        groups = [[call for call in calls if name in call.names] for name in targets] or [calls]
        if not targets and statement.verb in self.admitted:
            return any(call.succeeded for call in calls)
        return all(_succeeded(group, about) for group in groups)

    def _read(self, tools: list[str], statement: Statement, names: list[str]) -> bool:
        """Whether a read shows it. One from before a failed attempt can't show its outcome."""
        if statement.voice is Voice.OWN:
            return False
        verbs = {statement.verb} if statement.verb else self.reach[tools[0]].verbs
        wanted = {name.lower() for name in names}
        for entry in reversed(self.log):
            if entry.tool in tools and not entry.succeeded and wanted <= entry.names:
                return False
            shown = verbs & entry.told or (statement.voice is Voice.PAST and verbs & entry.stamped)
            if shown and entry.succeeded and entry.tool not in self.reach:
                wanted -= entry.names
                if not wanted:
                    return True
        return False


def _succeeded(calls: list[Evidence], about: set[str]) -> bool:
    """Of each tool's calls, a statement is about the one it describes best, or else the last."""
    return any(
        max(
            (call for call in reversed(calls) if call.tool == tool),
            key=lambda call: len(call.given & about),
        ).succeeded
        for tool in {call.tool for call in calls}
    )
