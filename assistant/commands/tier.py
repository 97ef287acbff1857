"""The first tier: do the clauses that are understood, and hand over the rest."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from assistant.commands import custom, privacy, sayings
from assistant.commands.chaining import Clause, Reading, read
from assistant.commands.completeness import is_complete
from assistant.commands.grammar import Command, Grammar, Parsed
from assistant.commands.turn import Memory, Turn, outcome
from assistant.commands.words import Span, Text
from assistant.control.protocol import Run
from assistant.core.errors import NotFound, UsageError
from assistant.core.events import Notice
from assistant.core.objectives import Done, Handover, Outcome, Tier
from assistant.core.screen import Screen
from assistant.core.settings import Settings
from assistant.core.targets import Target
from assistant.core.text import fold

_DICTATE = Command("typing.dictate", (), traits=frozenset({"aside"}))


@cache
def built_in() -> Grammar:
    return Grammar.load(*sorted(Path(__file__).with_name("sentences").glob("*.toml")))


def handler(do: str) -> Callable[..., Done | None]:
    module, _, name = do.partition(".")
    function: Callable[..., Done | None] = getattr(import_module(f"assistant.commands.handlers.{module}"), name)
    return function


class Commands:
    """All but `attempt` and `observe` may be called from any thread."""

    def __init__(self, settings: Settings) -> None:
        self._file = settings.commands.file
        self._memory = Memory()
        self._lock = threading.Lock()
        self._loaded: tuple[object, custom.Custom] | None = None
        self._told = ""
        self._finished_by_me = ""  # the last objective that needed no other tier

    @property
    def mode(self) -> str:
        return "dictating" if self._memory.dictating else ""

    def interrupt(self) -> None:
        self._memory.dictating = False
        self._memory.held.clear()
        self._memory.hide_marks()

    def observe(self, run: Run, result: Outcome) -> None:
        """Take note of any finished objective, for "what did you just do", "again" and "scratch that"."""
        if not run.steps:
            return
        self._memory.last_summary = result.summary
        if run.objective.id != self._finished_by_me:
            self._memory.last_command = None
            self._memory.insertions = []

    def understands(self, text: str) -> bool:
        return self._read(text).understood

    def is_fixed(self, text: str) -> bool:
        reading = self._read(text)
        return reading.understood and not any(clause.parsed.free for clause in reading.clauses)

    def is_complete(self, text: str, screen: Screen | None) -> bool:
        marks = self._memory.marks
        return is_complete(self._read(text), self._grammar(None), screen, len(marks.boxes) if marks else 0)

    def private_texts(self, text: str) -> tuple[str, ...]:
        return privacy.private_texts(self._read(text))

    def secret_texts(self, text: str) -> tuple[str, ...]:
        return privacy.secret_texts(self._read(text))

    def vocabulary(self, application: str) -> tuple[str, ...]:
        """The user's own words and sentences."""
        sections = self._custom().applying(application)
        return tuple(dict.fromkeys(word for section in sections for word in (*section.vocabulary, *section.phrases)))

    def sayings(self) -> tuple[str, ...]:
        """Short sentences that can be said now, plainest first. {name} and {application} stand for any."""
        own = [command for section in self._custom().applying(None) for command in section.commands]
        return (*sayings.wordings(own), *sayings.usual(built_in(), marks=self._memory.marks is not None))

    def mentions(self, text: str) -> tuple[Target | str, ...]:
        """What must exist for the first clause to be done: things on the screen, and applications by name."""
        clauses = self._read(text).clauses
        return sayings.mentions(clauses[0].parsed) if clauses else ()

    def attempt(self, run: Run, text: str, tier: Tier = Tier.COMMAND) -> Done | Handover:
        own = self._custom()
        if own.problem != self._told:
            self._told = own.problem
            if own.problem:
                run.emit(Notice(own.problem, problem=True))
        users = tier is Tier.COMMAND
        turn = Turn(run, tier, self._memory, own, _perform, spoken=users and run.objective.spoken, own_words=users)
        window = turn.window if len(own.sections) > 1 else None
        result = self._carry_out(turn, text, window.application if window else "")
        if isinstance(result, Done) and users:
            self._finished_by_me = run.objective.id
        return result

    def _carry_out(self, turn: Turn, text: str, application: str) -> Done | Handover:
        said: list[str] = []  # what earlier clauses had to tell
        last = Done("")
        reading = self._read(text, application)
        clauses, rest = list(reading.clauses), reading.rest
        while clauses or (clauses := _by_the_screen(turn, rest)):
            clause = clauses.pop(0)
            parsed, source = clause.parsed, clause.span.sentence
            if parsed.command.needs == "unsure":
                rest = ""
            elif clause.longer and _is_named(turn, clause.longer[0]):
                parsed, after = clause.longer
                reading = self._read(source[after:], application)
                clauses, rest = list(reading.clauses), reading.rest
            turn.clause, turn.closing = clause.span.raw, "" if clauses or rest else clause.span.marks
            try:
                last = _perform(turn, parsed)
            except NotFound as error:
                if turn.run.objective.strict or parsed.do.startswith(("checks.", "custom.")):
                    raise
                return Handover(source[clause.start :], str(error))
            if parsed.do.startswith(("files.", "questions.", "calculator.")) and (clauses or rest):
                said.append(last.summary)
        if rest or not last.summary:
            if turn.custom.problem:
                raise UsageError(turn.custom.problem)
            return Handover(rest)
        return replace(last, summary=" ".join((*said, last.summary)))

    def _read(self, text: str, application: str | None = None) -> Reading:
        grammar = self._grammar(application)
        if self._memory.dictating:
            return _dictation(text, grammar)
        lower = text[:200].lower()
        marks = self._memory.marks or ("show" in lower and "numbers" in lower) or "grid" in lower
        return read(text, grammar, {"marks"} if marks else set())

    def _grammar(self, application: str | None) -> Grammar:
        return self._custom().grammar(built_in(), application)

    def _custom(self) -> custom.Custom:
        """Read again whenever the file changes."""
        try:
            status = self._file.stat()
            stamp: object = (status.st_mtime_ns, status.st_size)
        except OSError:
            stamp = None
        with self._lock:
            if self._loaded is None or self._loaded[0] != stamp:
                self._loaded = stamp, custom.load(self._file, lambda step: read(step, built_in(), {"marks"}).understood)
            return self._loaded[1]


def _perform(turn: Turn, parsed: Parsed) -> Done:
    traits = parsed.command.traits
    if "marks" not in traits:
        turn.memory.hide_marks()
    if parsed.do == custom.DO:
        done = handler(parsed.do)(turn, built_in(), parsed.values)
    else:
        done = handler(parsed.do)(turn, **parsed.values)
    if "aside" not in traits:
        turn.memory.last_command = parsed
    return done or outcome(turn.run.steps[-1])


def _dictation(text: str, grammar: Grammar) -> Reading:
    """While dictating, an utterance is text unless all of it is one command about text."""
    span = Span.of(text)
    if not span:
        return Reading((), text)
    parsed = grammar.match(span, {"dictating"})
    if not parsed or not ("dictating" in parsed.command.traits or (parsed.do == custom.DO and not parsed.free)):
        ending = read(text, grammar) if fold(text[:30]).startswith(("stop dictat", "end dictat")) else None
        if ending and ending.clauses:
            return ending
        parsed = Parsed(_DICTATE, {"text": Text(text)}, ("text",), "text")
    return Reading((Clause(parsed, span, 0),))


def _by_the_screen(turn: Turn, rest: str) -> list[Clause]:
    """A name may read like a condition, as "Ask when saving" does. It counts if the screen has it."""
    span = Span.of(rest) if len(rest) < 300 else None
    parsed = built_in().match(span, {"unsure"}) if span else None
    if span and parsed and parsed.command.needs == "unsure" and _is_named(turn, parsed):
        return [Clause(parsed, span, 0)]
    return []


def _is_named(turn: Turn, parsed: Parsed) -> bool:
    match parsed.values.get(parsed.closing):
        case Target() as target, *_:
            return turn.sees(Target(target.said or target.name))
        case Target() as target:
            return turn.sees(Target(target.said or target.name))
        case Text(raw) if parsed.closing == "option":
            return turn.sees(Target(raw))
    return False
