"""History: every objective with its steps, model calls and outcome."""

from __future__ import annotations

import json
import logging
import sqlite3
from collections import defaultdict
from contextlib import suppress
from dataclasses import fields
from typing import Any, Self

from assistant.core.errors import Unavailable
from assistant.core.events import Emit, Event, Finished, Notice, Started, Task
from assistant.core.settings import Settings
from assistant.history import screenshots
from assistant.history.database import Database
from assistant.history.recording import Recording
from assistant.history.records import (
    ModelCall,
    QuestionRecord,
    RunRecord,
    RunSummary,
    Screenshot,
    SeenElement,
    StepRecord,
)
from assistant.history.redaction import newly_masked, redact

log = logging.getLogger(__name__)

_TABLES = ("runs", "steps", "calls", "questions", "screenshots", "jobs")
_SUMMARY = ", ".join(field.name for field in fields(RunSummary))
LARGEST_NUMBER = 2**63 - 1


class History:
    """Reading raises `Unavailable` when the file cannot be used. Recording never raises: it tells `emit`, once."""

    def __init__(self, settings: Settings, emit: Emit = lambda event: None) -> None:
        self._settings = settings.history
        self._emit = emit
        self._database = Database(settings)
        self._recordings: dict[str, Recording] = {}
        self._problem = ""
        self._unredacted: dict[str, set[str]] = {}  # each run's passwords, until the disk lets them be taken out

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        with suppress(Unavailable):
            await self._redact()
        await self._database.close()

    async def record(self, event: Event) -> None:
        run = event.outcome.id if isinstance(event, Finished) else event.id
        if isinstance(event, Started | Finished) and run not in self._recordings:
            self._recordings[run] = Recording(self._database, self._settings, run)
        recording = self._recordings.pop(run) if isinstance(event, Finished) else self._recordings.get(run)
        if recording is None:
            return
        if isinstance(event, Finished) and (passwords := newly_masked(recording.objective, event.outcome.objective)):
            self._unredacted[run] = passwords
        try:
            await self._redact()
            await recording.add(event)
            if isinstance(event, Finished):
                self._problem = ""
        except Unavailable as error:
            if str(error) != self._problem:
                self._problem = str(error)
                log.warning("%s", error)
                self._emit(Notice(f"This is not being recorded. {error}", problem=True))

    async def runs(self, limit: int = 20, before: int = LARGEST_NUMBER) -> list[RunSummary]:
        """Newest first, from below the number `before`."""
        query = f"SELECT {_SUMMARY} FROM runs WHERE number < ? ORDER BY number DESC LIMIT ?"
        return [_summary(row) for row in await self._database.rows(query, (before, limit))]

    async def find(self, name: str) -> RunRecord | None:
        """By its id, its number, or "last"."""
        if name == "last":
            found = await self._database.rows("SELECT * FROM runs ORDER BY number DESC LIMIT 1")
        else:
            number = int(name) if name.isascii() and name.isdigit() and len(name) < 12 else None
            found = await self._database.rows("SELECT * FROM runs WHERE id = ? OR number = ?", (name, number))
        return await self._record(found[0]) if found else None

    async def picture(self, screenshot: int) -> bytes | None:
        """As a PNG; None once it has been dropped."""
        found = await self._database.rows("SELECT png FROM screenshots WHERE number = ?", (screenshot,))
        return found[0]["png"] if found else None

    async def prune(self) -> None:
        await screenshots.prune(self._database, self._settings)

    async def clear(self) -> int:
        """Remove everything, and say how many runs that was."""
        [(count,)] = await self._database.rows("SELECT count(*) FROM runs")
        await self._database.together(*((f"DELETE FROM {table}", ()) for table in _TABLES))
        await self._database.wipe_log()
        return int(count)

    async def _redact(self) -> None:
        for run, passwords in list(self._unredacted.items()):
            await redact(self._database, run, passwords)
            del self._unredacted[run]

    async def _record(self, run: sqlite3.Row) -> RunRecord:
        async def part(table: str, columns: str = "*") -> list[sqlite3.Row]:
            query = f"SELECT {columns} FROM {table} WHERE run = ? ORDER BY rowid"
            return await self._database.rows(query, (run["id"],))

        pictures = [
            Screenshot(number, width, height, [SeenElement(**element) for element in json.loads(elements)])
            for number, width, height, elements in await part("screenshots", "number, width, height, elements")
        ]
        kept = {picture.number for picture in pictures}
        calls = defaultdict(list)
        for row in await part("calls"):
            calls[row["step"]].append(ModelCall(**_values(ModelCall, row, kept)))
        steps = [
            StepRecord(**_values(StepRecord, row, kept), calls=calls.pop(row["number"], []))
            for row in await part("steps")
        ]
        return RunRecord(
            run=_summary(run),
            steps=steps,
            closing_calls=[call for rest in calls.values() for call in rest],
            questions=[QuestionRecord(*row) for row in await part("questions", "text, answer")],
            tasks=_tasks(json.loads(run["tasks"])),
            screenshots=pictures,
        )


def _summary(row: sqlite3.Row) -> RunSummary:
    return RunSummary(**_values(RunSummary, row, set()))


def _values(shape: type, row: sqlite3.Row, kept: set[int]) -> dict[str, Any]:
    """The columns of a row that are fields of `shape`, as Python's own types."""
    names = {field.name for field in fields(shape)}
    values = {name: value for name, value in dict(row).items() if name in names}
    for name, value in values.items():
        if value is None:
            continue
        if name in ("ok", "verified"):
            values[name] = bool(value)
        elif name in ("box", "point"):
            values[name] = json.loads(value)
        elif name == "screenshot" and value not in kept:
            values[name] = None
    return values


def _tasks(stored: list[dict[str, Any]]) -> tuple[Task, ...]:
    return tuple(Task(task["text"], task["state"], _tasks(task["parts"])) for task in stored)
