"""The one stream of events."""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from assistant.core.events import Answered, Asked, Event, Finished, Level, Listening, ModelReady, Notice, StateChanged

log = logging.getLogger(__name__)


class Subscription:
    """A reader that falls behind loses its oldest progress first, and questions and outcomes last."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._events: deque[Event] = deque()
        self._arrived = asyncio.Event()

    def put(self, event: Event) -> None:
        if len(self._events) >= self._size:
            if isinstance(event, Level):
                return
            essential = (isinstance(old, Finished | Asked | Answered) for old in self._events)
            del self._events[next((index for index, keep in enumerate(essential) if not keep), 0)]
        self._events.append(event)
        self._arrived.set()

    def __aiter__(self) -> Subscription:
        return self

    async def __anext__(self) -> Event:
        while not self._events:
            self._arrived.clear()
            await self._arrived.wait()
        return self._events.popleft()


class EventStream:
    def __init__(self, listeners: Iterable[Callable[[Event], None]] = ()) -> None:
        self._loop = asyncio.get_running_loop()
        self._listeners = list(listeners)
        self._standing: dict[str, Event] = {}

    def emit(self, event: Event) -> None:
        """From any thread. Events are delivered on the loop, in the order emitted."""
        with suppress(RuntimeError):  # a thread that outlived the loop has nobody left to tell
            self._loop.call_soon_threadsafe(self._deliver, event)

    @contextmanager
    def listening(self, listener: Callable[[Event], None]) -> Iterator[None]:
        """The listener misses nothing, and so must not block."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    @contextmanager
    def subscribe(self, size: int = 256) -> Iterator[Subscription]:
        """Starts with the present state, and with problems that a late reader would otherwise miss."""
        subscription = Subscription(size)
        for event in self._standing.values():
            subscription.put(event)
        with self.listening(subscription.put):
            yield subscription

    def _deliver(self, event: Event) -> None:
        if isinstance(event, StateChanged | Listening | ModelReady) or (isinstance(event, Notice) and event.problem):
            self._standing[event.name] = event
        for listener in tuple(self._listeners):
            try:
                listener(event)
            except Exception:
                log.exception("A listener failed on a %s event", event.name)
