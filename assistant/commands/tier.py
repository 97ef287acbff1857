"""The first tier: do the clauses that are understood, and hand over the rest."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path

from assistant.commands import custom, dictation, grounding, privacy, sayings
from assistant.commands.chaining import Reading, read
from assistant.commands.completeness import is_complete
from assistant.commands.grammar import Grammar, Parsed
from assistant.commands.turn import Memory, Turn, outcome
from assistant.control.protocol import Run
from assistant.core.errors import NotFound, UsageError
from assistant.core.events import Notice
from assistant.core.objectives import Done, Handover, Outcome, Tier
from assistant.core.screen import Screen
from assistant.core.settings import Settings
from assistant.core.targets import Target

_MARKS = frozenset({"marks"})
_MARKS_FIRST = re.compile(r"\W*(please )?(show|display)[\w ]{1,12}(numbers|grid)\b", re.IGNORECASE)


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
        self._read = lru_cache(4)(read)  # the session asks several things about each sentence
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
            self._memory.hide_marks()

    def understands(self, text: str) -> bool:
        return self.read(text).understood

    def is_fixed(self, text: str) -> bool:
        reading = self.read(text)
        return reading.understood and not any(clause.parsed.free for clause in reading.clauses)

    def is_pointless(self, text: str) -> bool:
        """Whether it ends dictation while there is none, and so was likelier meant to start it."""
        return not self.mode and any(clause.parsed.do == "typing.stop_dictation" for clause in self.read(text).clauses)

    def meaning(self, text: str) -> str:
        """The same for two wordings of one order."""
        return repr([(clause.parsed.do, sorted(clause.parsed.values.items())) for clause in self.read(text).clauses])

    def is_complete(self, text: str, screen: Screen | None) -> bool:
        marks = self._memory.marks
        return is_complete(self.read(text), self._grammar(None), screen, len(marks.boxes) if marks else 0)

    def private_texts(self, text: str) -> tuple[str, ...]:
        return privacy.private_texts(self.read(text))

    def secret_texts(self, text: str) -> tuple[str, ...]:
        return privacy.secret_texts(self.read(text))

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
        clauses = self.read(text).clauses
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
        read_on = partial(self.read, application=application)
        reading = read_on(text)
        while following := grounding.next_clause(turn, reading, built_in(), read_on):
            clause, reading = following
            parsed = clause.parsed
            try:
                last = _perform(turn, parsed)
            except NotFound as error:
                if turn.run.objective.strict or parsed.do.startswith(("checks.", "custom.")):
                    raise
                return Handover(clause.span.sentence[clause.start :], str(error))
            if parsed.do.startswith(("files.", "questions.", "calculator.")) and (reading.clauses or reading.rest):
                said.append(last.summary)
        if reading.rest or not last.summary:
            turn.memory.hide_marks()
            if turn.custom.problem:
                raise UsageError(turn.custom.problem)
            return Handover(reading.rest)
        return replace(last, summary=" ".join((*said, last.summary)))

    def read(self, text: str, application: str | None = None) -> Reading:
        grammar = self._grammar(application)
        if self._memory.dictating:
            return dictation.read_dictated(text, grammar)
        reading = self._read(text, grammar, _MARKS if self._memory.marks else frozenset())
        shows_marks = any(clause.parsed.do.startswith("marks.show") for clause in reading.clauses)
        return self._read(text, grammar, _MARKS) if shows_marks or _MARKS_FIRST.match(text) else reading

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
    traits, turn.clause = parsed.command.traits, parsed.words
    if "marks" not in traits:
        turn.memory.hide_marks()
    if parsed.do == custom.DO:
        done = handler(parsed.do)(turn, built_in(), parsed.values)
    else:
        done = handler(parsed.do)(turn, **parsed.values)
    if "aside" not in traits:
        turn.memory.last_command = parsed
    return done or outcome(turn.run.steps[-1])
