"""The goal box, with earlier goals on the up arrow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Input

from assistant.core.text import MASK
from assistant.tui.question import KeyPress


class GoalBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("up", "recall(1)"), Binding("down", "recall(-1)")]

    @dataclass
    class Entered(Message):
        text: str
        begun: float  # when its first key was pressed

    class Incomplete(Message):
        """Enter on an earlier goal that still has a masked part."""

    @dataclass
    class Nodded(Message):
        """Space or Enter in the empty box."""

        press: KeyPress
        previous: KeyPress

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, select_on_focus=False)
        self.cursor_blink = False
        self.earlier: dict[str, str] = {}
        """Oldest first, by id. They come from events and history, never from what was typed, so hold no password."""
        self._back = 0
        self._draft = ""
        self._begun = 0.0
        self._last_press = KeyPress()

    def on_key(self, event: events.Key) -> None:
        # Bindings run after the keys that follow them, so Enter is taken here, in order with the text.
        previous, self._last_press = self._last_press, KeyPress(event.key, event.time)
        if not self.value:
            self._begun = event.time
        # A terminal turns an Enter that was typed ahead of start-up into a line feed.
        if event.key in ("enter", "ctrl+j") or (event.key == "space" and not self.value):
            event.prevent_default().stop()
            if not self.value:
                self.post_message(self.Nodded(self._last_press, previous))
            elif MASK in self.value:
                self.post_message(self.Incomplete())
            else:
                text, self.value, self._back = self.value.strip(), "", 0
                if text:
                    self.post_message(self.Entered(text, self._begun))

    def action_recall(self, step: int) -> None:
        if self._back == 0:
            self._draft = self.value
        choices = [self._draft, *dict.fromkeys(reversed(self.earlier.values()))]
        self._back = min(max(self._back + step, 0), len(choices) - 1)
        self.value = choices[self._back]
        self.cursor_position = len(self.value)

    def on_paste(self, event: events.Paste) -> None:
        if not self.value:
            self._begun = event.time
        # Input's own handler, which runs next, would drop every line but the first.
        event.text = " ".join(event.text.splitlines())
