"""What viewers follow. Publishing only appends to one ring, so no viewer can hold the agent up."""

from __future__ import annotations

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assistant.core import events
from assistant.core.geometry import Box, Point
from assistant.core.screen import Screen
from assistant.core.windows import Scene
from assistant.history.redaction import newly_masked
from assistant.session.lines import line

if TYPE_CHECKING:
    from assistant.session.session import Session

_KEPT_EVENTS = 400


@dataclass(frozen=True, slots=True)
class _Message:
    number: int
    objective: str
    text: str


class Feed:
    def __init__(self) -> None:
        self.scene: Scene | None = None
        self.look: Screen | None = None
        self.point: Point | None = None
        self.target: Box | None = None
        self._messages: deque[_Message] = deque(maxlen=_KEPT_EVENTS)
        self._lasting: dict[str, _Message] = {}  # what a viewer needs however long ago it was said
        self._count = 0
        self._news = asyncio.Event()
        self._objective = ""

    @contextmanager
    def following(self, session: Session) -> Iterator[None]:
        """Show this session and its desktop, and afterwards the desktop from before."""
        before, self.scene = self.scene, session.desktop
        try:
            with session.events.listening(self._publish):
                yield
        finally:
            self.scene = before

    async def batches(self) -> AsyncIterator[str]:
        """JSON arrays of events, starting with the recent past. A slow reader misses some."""
        sent = -1
        while True:
            news = self._news
            fresh = {
                item.number: item.text for item in (*self._lasting.values(), *self._messages) if item.number > sent
            }
            sent = self._count
            yield f"[{','.join(fresh[number] for number in sorted(fresh))}]"
            await news.wait()

    def _publish(self, event: events.Event) -> None:
        match event:
            case events.Level():
                return
            case events.Started():
                self._objective, self.point, self.target = event.text, None, None
            case events.Seen(screen=Screen(elements=(_, *_))):
                self.look = event.screen
            case events.Thought():
                self.point = event.point
            case events.Acting():
                self.target = event.box
            case events.Finished(outcome=outcome) if newly_masked(self._objective, outcome.objective):
                others = [message for message in self._messages if message.objective != outcome.id]
                self._messages = deque(others, maxlen=_KEPT_EVENTS)
        said = line(event)
        shown = said and {"label": said.label, "text": said.text, "seconds": said.seconds}
        self._count += 1
        message = _Message(self._count, event.id, json.dumps({**events.as_json(event), "line": shown}))
        if isinstance(event, events.StateChanged | events.ModelReady | events.Downloading):
            self._lasting[event.name] = message
        else:
            self._messages.append(message)
        self._news.set()
        self._news = asyncio.Event()
