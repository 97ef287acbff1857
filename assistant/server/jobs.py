"""The job API's routes, and the whole server."""

from __future__ import annotations

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, HTTPException

from assistant.history.jobs import JobStatus
from assistant.history.store import LARGEST_NUMBER
from assistant.server.feed import Feed
from assistant.server.guard import Access
from assistant.server.hosting import create_app, hosted
from assistant.server.queue import JobQueue
from assistant.server.schemas import Accepted, Job, JobRequest, JobResult, JobSummary, Problem
from assistant.server.viewer import Before, Limit, viewer_routes
from assistant.session.session import Session


@asynccontextmanager
async def serving_jobs(
    session: Session, listener: socket.socket, access: Access, headless: bool
) -> AsyncIterator[None]:
    feed = Feed()
    queue = JobQueue(session, feed, headless)
    routers = _job_routes(session, queue), viewer_routes(session, feed, lambda: queue.testing)
    with feed.following(session):
        async with hosted(create_app(session.settings, access, *routers), listener), queue.working():
            yield


def _job_routes(session: Session, queue: JobQueue) -> APIRouter:
    router = APIRouter(prefix="/api/tests", tags=["tests"])

    @router.post("", status_code=202, responses={429: {"model": Problem, "description": "The queue is full"}})
    async def submit(request: JobRequest) -> Accepted:
        """Queue a test. It is on disk before the answer is sent."""
        if job_id := await queue.add(request):
            return Accepted(job_id=job_id)
        full = f"{session.settings.server.max_queued} jobs are waiting. Try again later, or raise server.max_queued."
        raise HTTPException(429, full, {"Retry-After": "5"})

    @router.get("")
    async def jobs(
        limit: Limit = 100, before: Before = LARGEST_NUMBER, status: JobStatus | None = None
    ) -> list[JobSummary]:
        """Newest first."""
        return [JobSummary.of(job) for job in await queue.jobs.latest(limit, before, status)]

    @router.get("/{job_id}")
    async def job(job_id: str) -> Job:
        if not (stored := await queue.jobs.get(job_id)):
            raise HTTPException(404, "There is no such job. GET /api/tests lists them.")
        result = JobResult.of(stored, await session.history.find(job_id)) if stored.finished else None
        return Job(**dict(JobSummary.of(stored)), result=result)

    @router.post("/{job_id}/cancel")
    async def cancel(job_id: str) -> Job:
        """Answers once the job has ended. One that had ended already stays as it was."""
        await queue.cancel(job_id)
        if not (cancelled := await job(job_id)).finished:
            raise HTTPException(409, "Another server on this machine is running that job. Cancel it there.")
        return cancelled

    return router
