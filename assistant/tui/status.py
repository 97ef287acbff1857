"""The top line (state, mode, microphone, action, model) and download progress."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Label, ProgressBar

from assistant.core.events import Activity, Downloading
from assistant.core.text import printable, shorten

_METER_CELLS = 8


class StatusBar(Horizontal):
    def __init__(self, voice: bool, model: str) -> None:
        super().__init__()
        self._voice = voice
        self._activity = Label(id="activity")
        self._mode = Label(id="mode", markup=False)
        self._level = Label(id="level")
        self._action = Label(id="action", markup=False)
        self._model = Label(id="model", markup=False)
        self.show_state(Activity.IDLE, "")
        self.show_level(0.0)
        self.show_model("no model" if model == "none" else f"model: {model}, not loaded")

    def compose(self) -> ComposeResult:
        yield Label("Operate", id="name")
        yield self._activity
        yield self._mode
        if self._voice:
            yield self._level
        yield self._action
        yield self._model

    def show_state(self, activity: Activity, mode: str) -> None:
        self._activity.update(f"● {activity}")
        self._activity.set_classes(activity)
        self._mode.update(printable(mode))
        self._mode.display = bool(mode)

    def show_level(self, level: float) -> None:
        lit = round(min(1.0, max(0.0, level)) * _METER_CELLS)
        meter = f"mic [$success]{'■' * lit}[/][$foreground 25%]{'·' * (_METER_CELLS - lit)}[/]"
        if meter != self._level.content:
            self._level.update(meter, layout=False)

    def show_action(self, text: str) -> None:
        self._action.update(printable(shorten(text, 200)), layout=False)

    def show_model(self, text: str) -> None:
        self._model.update(printable(text))


class Downloads(Horizontal):
    def compose(self) -> ComposeResult:
        yield Label(markup=False)
        yield ProgressBar(show_eta=False)

    def show(self, event: Downloading) -> None:
        self.display = event.done < event.total or not event.total
        size = f"{event.done / 1e6:.0f} of {event.total / 1e6:.0f} MB"
        self.query_children(Label).first().update(printable(f"Downloading {event.model}: {size}"))
        self.query_one(ProgressBar).update(total=event.total or None, progress=event.done)
