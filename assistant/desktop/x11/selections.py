"""Reading the selection and the clipboard, without ever owning either."""

from __future__ import annotations

from typing import Any

from Xlib import X

from assistant.core.stop import Stop
from assistant.desktop.x11.connection import Connection

ANSWER_SECONDS = 2.0
MAX_BYTES = 10_000_000


def read_selection(connection: Connection, name: str) -> str | None:
    """None if there is none, it is not text, it is over the limit, or its owner does not answer."""
    answers: list[int] = []

    def on_event(received: Any) -> None:
        if received.type == X.SelectionNotify and received.requestor == inbox:
            answers.append(received.property)

    def answered() -> bool:
        with connection:
            pass
        return bool(answers)

    def take() -> Any:
        with connection:
            return inbox.get_property(slot, X.AnyPropertyType, 0, MAX_BYTES // 4, delete=True)

    slot = connection.atom("OPERATE_SELECTION")
    with connection:
        inbox = connection.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        inbox.convert_selection(connection.atom(name), connection.atom("UTF8_STRING"), slot, X.CurrentTime)
        connection.handlers.append(on_event)
    try:
        if not Stop().poll(answered, ANSWER_SECONDS, 0.002) or not (first := take()) or first.bytes_after:
            return None
        if first.property_type != connection.atom("INCR"):
            return bytes(first.value).decode(errors="replace") or None
        data = b""
        while len(data) <= MAX_BYTES and (part := Stop().poll(take, ANSWER_SECONDS, 0.002)):
            if not part.value:
                return data.decode(errors="replace")
            data += part.value
        return None
    finally:
        with connection:
            connection.handlers.remove(on_event)
            inbox.destroy()
