"""Asking the user, and knowing when they have already answered."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from assistant.core.errors import Declined
from assistant.core.objectives import Objective
from assistant.core.questions import Expects, Question
from assistant.core.risks import Risk
from assistant.core.stop import Stop

Ask: TypeAlias = Callable[[Question, Stop], str | None]
"""Blocks until the user answers ("yes", "no", a number or words). None means that nobody did."""


@dataclass(frozen=True, slots=True)
class Consent:
    objective: Objective
    ask: Ask
    stop: Stop

    def confirm(self, question: str, risk: Risk | None = None, *, in_advance: bool = True) -> None:
        coverable = risk is not None and in_advance
        if coverable and risk in self.objective.allowed:
            return
        remedy = f'Answer it, or allow "{risk}" in advance (--yes).' if coverable else ""
        if self._answer(Question(question, risk=risk), remedy) != "yes":
            raise Declined("Not done: you said no.")

    def choose(self, question: str, options: Sequence[str]) -> int:
        answer = self._answer(Question(question, Expects.NUMBER, tuple(options)), "Say more exactly which you mean.")
        if not (answer.isdecimal() and 1 <= int(answer) <= len(options)):
            raise Declined("Not done: none was chosen.")
        return int(answer) - 1

    def inquire(self, question: str) -> str:
        return self._answer(Question(question, Expects.WORDS))

    def _answer(self, question: Question, remedy: str = "") -> str:
        answer = self.ask(question, self.stop)
        self.stop.check()
        if answer is None:
            raise Declined(f'Not done: nobody answered "{question.text}" {remedy}'.rstrip())
        return answer
