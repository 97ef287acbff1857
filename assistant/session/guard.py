"""Watching the user's own hands: Esc and the corner stop the assistant, and the mouse makes the planner wait."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from assistant.control.turns import Turns
from assistant.core.errors import OperateError
from assistant.desktop.protocol import Desktop, KeyInput, UserInput

_CORNER_SECONDS = 0.02


class Guard:
    def __init__(self, desktop: Desktop, turns: Turns, corner: bool) -> None:
        self.last_typed = 0.0
        self._desktop, self._turns, self._corner = desktop, turns, corner
        self._stops: list[Callable[[str], None]] = []

    def on_input(self, event: UserInput) -> None:
        if not isinstance(event, KeyInput):
            self._turns.hand_moved()
        elif event.down and event.key == "escape":
            for stop in self._stops[:1]:
                stop("Stopped by Esc.")
        elif event.down and event.text.strip():
            self.last_typed = time.monotonic()

    @contextmanager
    def armed(self, stop: Callable[[str], None]) -> Iterator[None]:
        done = threading.Event()
        self._stops.append(stop)
        if self._corner:
            threading.Thread(target=self._watch_corner, args=(stop, done), name="corner", daemon=True).start()
        try:
            yield
        finally:
            done.set()
            self._stops.remove(stop)

    def _watch_corner(self, stop: Callable[[str], None], done: threading.Event) -> None:
        """Arriving there counts, not lying there: someone who cannot use a mouse could never start again.

        The pointer is polled because a tablet or a remote viewer moves it without any input event.
        """
        with suppress(OperateError):  # the objective itself reports a desktop that has gone
            corner = min((each.box for each in self._desktop.monitors()), key=lambda box: box.left + box.top)
            was_there = True
            while not done.is_set():
                point = self._desktop.hands.pointer()
                there = point.x <= corner.left + 1 and point.y <= corner.top + 1
                if there and not was_there:
                    stop("Stopped by the pointer in the corner.")
                was_there = there
                done.wait(_CORNER_SECONDS)
