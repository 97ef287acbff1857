"""What the user types on a plain terminal."""

from __future__ import annotations

import asyncio
import io
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from assistant.core.events import Asked, Event
from assistant.core.questions import Expects
from assistant.session.session import Session


async def typed_lines() -> AsyncIterator[str]:
    """Read on a daemon thread, and past `sys.stdin`'s lock: a read cannot be cancelled, and must not delay the exit."""
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        with suppress(RuntimeError, OSError):  # the loop closed first, or there is no stdin
            raw = io.FileIO(sys.stdin.fileno(), closefd=False)
            for text in io.TextIOWrapper(raw, "utf-8-sig", errors="replace"):
                loop.call_soon_threadsafe(lines.put_nowait, text.rstrip("\n"))
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(lines.put_nowait, None)

    threading.Thread(target=read, name="stdin", daemon=True).start()
    while (text := await lines.get()) is not None:
        yield text


@contextmanager
def answering(session: Session) -> Iterator[None]:
    """Answer questions from the terminal. It is read only from the first one on, so a background job is not halted."""
    readers: list[asyncio.Task[None]] = []

    async def read() -> None:
        async for text in typed_lines():
            if question := session.question:
                agreed = text.strip().lower() in ("", "y", "yes")
                yes_or_no = question.expects is Expects.YES_OR_NO
                session.answer(question.id, ("yes" if agreed else None) if yes_or_no else text.strip())

    def on_event(event: Event) -> None:
        if isinstance(event, Asked) and not readers:
            _drop_typed_ahead()
            readers.append(asyncio.create_task(read()))

    try:
        with session.events.listening(on_event):
            yield
    finally:
        for reader in readers:
            reader.cancel()


def _drop_typed_ahead() -> None:
    """An Enter from before the question is no answer to it."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
