"""The question that waits for an answer, and which key presses may count as that answer."""

from __future__ import annotations

import math
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import Static

from assistant.core.questions import Expects, Question
from assistant.core.text import printable
from assistant.session.lines import question_text

_REACTION_SECONDS = 0.15  # nobody reads and answers sooner, nor presses one key twice that fast
_REPEAT_DELAY_SECONDS = 0.8  # a held key starts to repeat within this

_HOW = {
    Expects.YES_OR_NO: "Space or Enter: yes   Type no to decline   Esc: stop",
    Expects.NUMBER: "Type its number, then Enter   Esc: stop",
    Expects.WORDS: "Type your answer, then Enter   Esc: stop",
}


@dataclass(frozen=True, slots=True)
class KeyPress:
    key: str = ""
    time: float = -math.inf


def answers(press: KeyPress, previous: KeyPress, shown: float) -> bool:
    """Whether a key was pressed in reply to a question shown then, and was neither typed ahead nor held down."""
    if press.time < shown + _REACTION_SECONDS:
        return False
    gap = _REPEAT_DELAY_SECONDS if previous.time < shown else _REACTION_SECONDS
    return press.key != previous.key or press.time - previous.time > gap


class QuestionBox(VerticalScroll, can_focus=False):
    def __init__(self) -> None:
        super().__init__()
        self.question: Question | None = None
        self.shown = math.inf  # on the clock of Textual's messages
        self._last_inquiry = math.inf, math.inf  # from when to when

    def compose(self) -> ComposeResult:
        yield Static(markup=False)

    def show(self, question: Question | None) -> None:
        if self.question and self.question.expects is Expects.WORDS:
            self._last_inquiry = self.shown, Message().time
        self.question, self.shown = question, math.inf
        self.display = question is not None
        if question:
            self.query_one(Static).update(printable(question_text(question)))
            self.border_title = f"Confirm: {question.risk}" if question.risk else "Question"
            self.border_subtitle = _HOW[question.expects]
            self.scroll_home(animate=False)
            self.call_after_refresh(self._note_shown, question)

    def is_late_answer(self, begun: float) -> bool:
        """Words begun for a question that has since lapsed may be a password, and are no goal."""
        return self._last_inquiry[0] < begun < self._last_inquiry[1]

    def _note_shown(self, question: Question) -> None:
        if question is self.question:
            self.shown = Message().time
