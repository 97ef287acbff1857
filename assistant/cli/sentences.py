"""Several sentences to one session, each only if the one before it worked."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from assistant.cli.objective import exit_status_of, on_signals
from assistant.cli.printer import Printer
from assistant.cli.terminal import answering, typed_lines
from assistant.core.errors import Stopped
from assistant.core.events import Notice
from assistant.core.objectives import Objective, Status
from assistant.core.settings import Settings
from assistant.session.session import Session
from assistant.session.wiring import open_session


def tell_in_turn(settings: Settings, sentences: Sequence[str | None], yes: bool, headless: bool, as_json: bool) -> int:
    """None stands for waiting until the user presses Enter. Gives the exit status."""
    printer = Printer(as_json)

    async def tell() -> int:
        attended = sys.stdin.isatty()
        opening = open_session(
            settings, headless=headless, yes=yes, attended=attended, terminal=True, subscribers=[printer]
        )
        async with opening as session:
            return await _in_turn(session, sentences)

    return exit_status_of(tell(), printer)


async def _in_turn(session: Session, sentences: Sequence[str | None]) -> int:
    stopped = asyncio.Event()
    session.on_interjection(lambda _: stopped.set())
    with ExitStack() as stack:
        stack.enter_context(on_signals(lambda name: session.stop(f"Stopped by {name}.")))
        if session.attended:
            stack.enter_context(answering(session))
        for sentence in sentences:
            if sentence is None:
                session.events.emit(Notice("Press Enter here when you have finished, or Ctrl+C to keep nothing."))
                waits = [asyncio.ensure_future(anext(typed_lines(), None)), asyncio.ensure_future(stopped.wait())]
                await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            if stopped.is_set():
                return Stopped.exit_status
            if sentence is not None:
                outcome = await session.submit(Objective(sentence))
                if outcome.status is not Status.SUCCESS:
                    return outcome.status.exit_status
    return 0
