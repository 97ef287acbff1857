"""What the assistant is doing at this moment, worked out from its own events."""

from __future__ import annotations

from collections.abc import Callable

from assistant.core import events as e


class ActivityTracker:
    def __init__(self, emit: e.Emit, mode: Callable[[], str]) -> None:
        self._emit, self._mode = emit, mode
        self._working: dict[str, e.Activity] = {}
        self._asking = False
        self._voice = e.Activity.IDLE
        self._shown = (e.Activity.IDLE, "")

    def set_voice(self, activity: e.Activity) -> None:
        self._voice = activity
        self.refresh()

    def follow(self, event: e.Event) -> None:
        match event:
            case e.Started() | e.Acted():
                self._working[event.id] = e.Activity.THINKING
            case e.Acting():
                self._working[event.id] = e.Activity.ACTING
            case e.Finished():
                self._working.pop(event.id, None)
            case e.Asked() | e.Answered():
                self._asking = isinstance(event, e.Asked)
            case _:
                return
        self.refresh()

    def refresh(self) -> None:
        activity = e.Activity.ASKING if self._asking else next(reversed(self._working.values()), self._voice)
        if (now := (activity, self._mode())) != self._shown:
            self._shown = now
            self._emit(e.StateChanged(*now))
