"""Waiting until the focused application has read the keys that it was sent.

That keeps its backlog short, so a stop takes effect at once, and says when a borrowed key may change its meaning:
applications look a key up in the map as it is when they read the event, not as it was when it was sent.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from Xlib import X
from Xlib.protocol import event

from assistant.core.stop import Stop
from assistant.desktop.linux import processes
from assistant.desktop.x11.connection import Connection, identifier
from assistant.desktop.x11.windows import client_pid, lineage

MUTE_SECONDS = 1.0
UNKNOWN_SECONDS = 0.05  # for a program on another host that answers no pings


class Pacer:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._ping = connection.atom("_NET_WM_PING")
        self._protocols = connection.atom("WM_PROTOCOLS")
        self._sent = self._answered = 0
        self._mute = 0  # a window that offers pings, yet idles without an answer that we can see
        connection.handlers.append(self._on_event)

    def focus(self) -> int:
        with self._connection as display:
            focus = identifier(display.get_input_focus().focus)
            return identifier(self._connection.root.query_pointer().child) if focus == X.PointerRoot else focus

    def client(self, window: int) -> int:
        """The same for all windows of one application."""
        with self._connection as display:
            return int(window & ~display.display.info.resource_id_mask)

    def catch_up(self, focus: int, stop: Stop, timeout: float) -> bool:
        """False if the application that had the focus is still busy after `timeout`."""
        if not focus:
            return True
        pid = client_pid(self._connection, focus)
        for window in lineage(self._connection, focus):
            if window != self._mute and self._ping in self._connection.numbers(window, "WM_PROTOCOLS"):
                return self._await_ping(window, pid, stop, timeout)
        if pid:
            return bool(stop.poll(self.has_slept(pid), timeout, 0.002))
        until = time.monotonic() + UNKNOWN_SECONDS
        return bool(stop.poll(lambda: time.monotonic() >= until, timeout))

    def _await_ping(self, window: int, pid: int | None, stop: Stop, timeout: float) -> bool:
        overdue = time.monotonic() + MUTE_SECONDS
        has_slept = self.has_slept(pid) if pid else None

        def answered() -> bool:
            if not lineage(self._connection, window) or self._answered == self._sent:
                return True
            if has_slept and time.monotonic() > overdue and has_slept() and self._answered != self._sent:
                self._mute = window
            return self._mute == window

        with self._connection as display:
            self._sent += 1
            # GTK addresses its answer by one of these masks and Qt by the other.
            self._connection.root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
            data = (32, [self._ping, self._sent, window, 0, 0])
            display.send_event(window, event.ClientMessage(window=window, client_type=self._protocols, data=data))
        try:
            return bool(stop.poll(answered, timeout, 0.002))
        finally:
            with self._connection:
                self._connection.root.change_attributes(event_mask=X.NoEventMask)

    def has_slept(self, pid: int) -> Callable[[], bool]:
        """A process that slept through two round trips to the server has no event or reply left to read."""
        seen: list[str | None] = []

        def probe() -> bool:
            with self._connection as display:
                display.sync()
            seen.append(processes.activity(pid))
            return seen[-1] is not None and seen[-3:] == [seen[-1]] * 3

        return probe

    def _on_event(self, received: Any) -> None:
        if received.type == X.ClientMessage and list(received.data[1][:2]) == [self._ping, self._sent]:
            self._answered = self._sent
