"""A thread that hands a connection's events to a callback, and sleeps while there are none."""

from __future__ import annotations

import logging
import select
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from assistant.core.errors import Unavailable
from assistant.desktop.x11.connection import Connection

TICK_SECONDS = 0.02
logger = logging.getLogger(__name__)


@contextmanager
def listening(
    connection: Connection, on_event: Callable[[Any], None], tick: Callable[[], bool] = lambda: False
) -> Iterator[None]:
    """`tick` runs after each round of events, and again shortly for as long as it returns True."""
    events: deque[Any] = deque()
    ended = threading.Event()
    bell, ear = socket.socketpair()
    bell.setblocking(False)

    def enqueue(received: Any) -> None:
        # Whichever thread uses the connection may be the one that reads an event.
        events.append(received)
        with suppress(OSError):
            bell.send(b".")

    def turn() -> None:
        if (
            ear.fileno()
            in select.select([connection.fileno, ear.fileno()], [], [], TICK_SECONDS if tick() else None)[0]
        ):
            ear.recv(4096)
        with connection:
            pass
        while events and not ended.is_set():
            try:
                on_event(events.popleft())
            except Exception:
                logger.exception("A listener failed")

    def run() -> None:
        with ear, suppress(Unavailable, OSError):
            while not ended.is_set():
                turn()

    thread = threading.Thread(target=run, name="x11-events", daemon=True)
    with connection.lock:
        connection.handlers.append(enqueue)
    thread.start()
    try:
        yield
    finally:
        with connection.lock:
            connection.handlers.remove(enqueue)
        ended.set()
        bell.close()
        if thread is not threading.current_thread():
            thread.join()
