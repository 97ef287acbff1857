"""The job API's queue. Each change is one statement, so a crash never leaves a job half way between two states."""

from __future__ import annotations

import sqlite3
import time
from dataclasses import dataclass, fields
from enum import StrEnum

from assistant.core.settings import Settings
from assistant.history.database import Database


class JobStatus(StrEnum):
    QUEUED = "QUEUED"
    RUNNING = "RUNNING"
    SUCCESS = "SUCCESS"
    FAILURE = "FAILURE"


@dataclass(frozen=True, slots=True)
class StoredJob:
    number: int
    id: str
    status: JobStatus
    objective: str  # without passwords
    created: float
    started: float | None
    finished: float | None
    verified: bool
    reason: str


@dataclass(frozen=True, slots=True)
class ClaimedJob:
    id: str
    request: bytes
    sealed: bool


_COLUMNS = ", ".join(field.name for field in fields(StoredJob))
_END = "UPDATE jobs SET status = ?, verified = ?, reason = ?, finished = ?, request = NULL"


class Jobs:
    """All jobs can be read. Only those of `owner`, a server process, are run or ended."""

    def __init__(self, settings: Settings, owner: str, desktop: str) -> None:
        self._owner = owner
        self._desktop = desktop
        self._limit = settings.server.max_queued
        self._writer = Database(settings, durable=True)
        self._reader = Database(settings)  # so that a status request never waits for the disk

    async def close(self) -> None:
        await self._writer.close()
        await self._reader.close()

    async def add(self, id: str, objective: str, request: bytes, sealed: bool) -> bool:
        """False when the queue is full."""
        added = await self._writer.rows(
            """INSERT INTO jobs (id, status, desktop, owner, created, objective, sealed, request)
            SELECT ?, 'QUEUED', ?, ?, ?, ?, ?, ?
            WHERE (SELECT count(*) FROM jobs WHERE status = 'QUEUED' AND owner = ?) < ? RETURNING id""",
            (id, self._desktop, self._owner, time.time(), objective, sealed, request, self._owner, self._limit),
        )
        return bool(added)

    async def claim(self) -> ClaimedJob | None:
        """Mark the oldest queued job as running. Its request leaves the database here, so it cannot run again."""
        while waiting := await self._writer.rows(
            "SELECT id, request, sealed FROM jobs WHERE status = 'QUEUED' AND owner = ? ORDER BY number LIMIT 1",
            (self._owner,),
        ):
            [(id, request, sealed)] = waiting
            if await self._writer.rows(
                """UPDATE jobs SET status = 'RUNNING', started = ?, request = NULL
                WHERE id = ? AND status = 'QUEUED' RETURNING id""",
                (time.time(), id),
            ):
                return ClaimedJob(id, request, bool(sealed))
        return None

    async def finish(self, id: str, passed: bool, verified: bool, reason: str) -> None:
        status = JobStatus.SUCCESS if passed else JobStatus.FAILURE
        await self._writer.rows(f"{_END} WHERE id = ?", (status, verified, reason, time.time(), id))

    async def drop_queued(self, reason: str, id: str | None = None) -> list[str]:
        """Fail one queued job, or all of this owner's. Gives the ids of those that were still queued."""
        dropped = await self._writer.rows(
            f"{_END} WHERE status = 'QUEUED' AND {'id' if id else 'owner'} = ? RETURNING id",
            (JobStatus.FAILURE, False, reason, time.time(), id or self._owner),
        )
        return [row["id"] for row in dropped]

    async def owners(self) -> list[str]:
        """Those with jobs that have not ended."""
        found = await self._writer.rows("SELECT DISTINCT owner FROM jobs WHERE status IN ('QUEUED', 'RUNNING')")
        return [row["owner"] for row in found]

    async def inherit(self, dead_owner: str, reason: str) -> None:
        """Fail the job that it was running, and take over those queued for the same desktop as ours."""
        await self._writer.together(
            (
                f"{_END} WHERE status = 'RUNNING' AND owner = ?",
                (JobStatus.FAILURE, False, reason, time.time(), dead_owner),
            ),
            (
                "UPDATE jobs SET owner = ? WHERE status = 'QUEUED' AND owner = ? AND desktop = ?",
                (self._owner, dead_owner, self._desktop),
            ),
        )

    async def get(self, id: str) -> StoredJob | None:
        found = await self._reader.rows(f"SELECT {_COLUMNS} FROM jobs WHERE id = ?", (id,))
        return _job(found[0]) if found else None

    async def latest(self, limit: int, before: int, status: JobStatus | None) -> list[StoredJob]:
        found = await self._reader.rows(
            f"SELECT {_COLUMNS} FROM jobs WHERE number < ? AND status = coalesce(?, status)"
            " ORDER BY number DESC LIMIT ?",
            (before, status, limit),
        )
        return [_job(row) for row in found]


def _job(row: sqlite3.Row) -> StoredJob:
    return StoredJob(**{**dict(row), "status": JobStatus(row["status"]), "verified": bool(row["verified"])})
