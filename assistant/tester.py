"""What the `operate` fixture gives a test."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from assistant.api import Assistant
from assistant.core.errors import OperateError
from assistant.core.objectives import Outcome
from assistant.history.export import Format, as_text, export
from assistant.history.store import History
from assistant.server.verdict import judge
from assistant.session.programs import Program


class Tester:
    __test__ = False

    def __init__(self, home: Path, options: Mapping[str, Any]) -> None:
        self.home = home
        """The desktop's home folder, where a bare file name goes."""
        self.assistant = Assistant(**{"headless": home, "files": {"folder": home}, **options})
        self._settings = self.assistant.session.settings
        self._runs: list[str] = []

    def launch(self, *argv: str | os.PathLike[str], environment: Mapping[str, str] | None = None) -> Program:
        """Start the program under test and wait for its window. It is ended with the test."""
        __tracebackhide__ = True
        try:
            return self.assistant.launch([os.fspath(part) for part in argv], environment)
        except OperateError as error:
            raise AssertionError(str(error)) from None

    def do(
        self,
        steps: str,
        *,
        secrets: Mapping[str, str] | None = None,
        allow: Iterable[str] = (),
        timeout: float | None = None,
    ) -> Outcome:
        """Fail the test unless these steps are done."""
        __tracebackhide__ = True
        seconds = timeout or self._settings.server.job_seconds
        outcome = self.assistant.run(steps, secrets=secrets, allow=allow, strict=True, timeout=seconds)
        self._runs.append(outcome.id)
        if not (verdict := judge(steps, outcome)).passed:
            raise AssertionError(verdict.reason)
        return outcome

    def check(self, condition: str, *, timeout: float | None = None) -> Outcome:
        """Fail the test unless this is seen to hold: "Welcome is visible"."""
        __tracebackhide__ = True
        words = condition if condition.lstrip().lower().startswith("verify ") else f"verify that {condition}"
        outcome = self.do(words, timeout=timeout)
        if not judge(words, outcome).verified:
            raise AssertionError(f"That was not seen to hold: {outcome.summary}")
        return outcome

    def report(self, folder: Path, name: str) -> tuple[str, list[Path]]:
        """Every step so far as text, and as one HTML page for each `do` and `check`."""
        with ThreadPoolExecutor(1) as thread:  # this one may be running an event loop
            try:
                return thread.submit(asyncio.run, self._report(folder.absolute(), name)).result()
            except (OperateError, OSError) as error:
                return str(error), []

    async def _report(self, folder: Path, name: str) -> tuple[str, list[Path]]:
        texts, pages = [], []
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        async with History(self._settings) as history:
            for run in self._runs:
                if record := await history.find(run):
                    pages.append(folder / f"{name}-{record.run.number}-{run[:4]}.html")
                    await export(history, record, Format.HTML, pages[-1])
                    texts.append(f"{as_text(record)}\nWith screenshots: {pages[-1]}")
        return "\n\n".join(texts) or "No step was taken.", pages
