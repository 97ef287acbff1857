"""The one open question, and the ways in which it can be answered."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from assistant.core.events import Answered, Asked, Emit
from assistant.core.questions import Expects, Question
from assistant.core.stop import Stop
from assistant.core.text import MASK
from assistant.desktop.protocol import Desktop, KeyInput
from assistant.session.guard import Guard

_READING_SECONDS = 0.4  # a key that comes sooner was on its way before the question


@dataclass(slots=True)
class _Open:
    question: Question
    since: float = field(default_factory=time.monotonic)
    answered: threading.Event = field(default_factory=threading.Event)
    answer: str | None = None


class Asking:
    def __init__(self, desktop: Desktop, guard: Guard, emit: Emit, seconds: float, attended: bool) -> None:
        self.attended = attended
        self._desktop, self._guard, self._emit, self._seconds = desktop, guard, emit, seconds
        self._open: _Open | None = None
        self._one_at_a_time = threading.Lock()

    @property
    def question(self) -> Question | None:
        pending = self._open
        return pending.question if pending and not pending.answered.is_set() else None

    def ask(self, question: Question, stop: Stop, objective_id: str = "") -> str | None:
        """Block until the answer. None when nobody is there, or the question lapses or is withdrawn."""
        if not self.attended:
            return None
        with self._one_at_a_time:
            pending = _Open(question)
            with stop.calling(pending.answered.set), ExitStack() as grab:
                grab.enter_context(self._keys(pending))
                self._open = pending
                self._emit(Asked(question, id=objective_id))
                try:
                    while not pending.answered.wait(0.02) and self._may_come(pending):
                        if self._guard.last_busy > pending.since:
                            grab.close()  # the user is doing something else: their Space and Enter are not a yes
                finally:
                    self._open = None
                    self._emit(Answered(question.id, _shown(pending), id=objective_id))
            return pending.answer

    def answer(self, question_id: str, answer: str | None) -> None:
        """An answer to any question but the open one is too late, and dropped."""
        pending = self._open
        if pending and pending.question.id == question_id and not pending.answered.is_set():
            refusal = None if pending.question.expects is Expects.WORDS else "no"
            pending.answer = refusal if answer is None else answer
            pending.answered.set()

    def _may_come(self, pending: _Open) -> bool:
        return self.attended and time.monotonic() - pending.since < self._seconds

    @contextmanager
    def _keys(self, pending: _Open) -> Iterator[None]:
        """Space and Enter confirm from any window. In the assistant's own, its front end reads them."""

        def on_key(key: KeyInput) -> None:
            fresh = time.monotonic() - pending.since > _READING_SECONDS
            if key.down and fresh and self._guard.last_busy < pending.since - _READING_SECONDS:
                self.answer(pending.question.id, "yes")

        in_own = any(window.own and window.focused for window in self._desktop.windows())
        if pending.question.expects is not Expects.YES_OR_NO or in_own:
            yield
        else:
            with self._desktop.grab_keys(("space", "enter"), on_key):
                yield


def _shown(pending: _Open) -> str | None:
    """An answer in words may be a password."""
    return MASK if pending.answer and pending.question.expects is Expects.WORDS else pending.answer
