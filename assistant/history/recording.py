"""Writing one objective's events down as they happen, so that a crash loses none of its steps."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, replace

from assistant.core.events import Acted, Acting, Answered, Asked, Event, Finished, Planned, Seen, Started, Thought
from assistant.core.questions import Expects, Question
from assistant.core.screen import Screen
from assistant.core.settings import HistorySettings
from assistant.core.text import MASK
from assistant.history import screenshots
from assistant.history.database import Database


class Recording:
    def __init__(self, database: Database, settings: HistorySettings, run: str) -> None:
        self._database = database
        self._settings = settings
        self._run = run
        self.objective = ""  # as it was first written down
        self._steps = 0
        self._announced: int | None = None  # the action that has yet to say how it went
        self._looking = 0.0
        self._look: Screen | None = None
        self._question: Question | None = None
        self._kept: screenshots.Kept | None = None

    async def add(self, event: Event) -> None:
        match event:
            case Started():
                self.objective = event.text
                await self._insert("runs", id=self._run, started=event.time, origin=event.origin, objective=event.text)
            case Seen():
                self._looking += event.seconds
                self._look = event.screen if event.screen and event.screen.elements else self._look
            case Acting():
                self._announced = event.number
                box = event.box and json.dumps(event.box.edges)
                await self._new_step(event, kind=event.kind, tier=event.tier, box=box)
            case Acted():
                await self._end_step(event)
            case Thought():
                await self._add_call(event)
            case Planned():
                tasks = json.dumps([asdict(task) for task in event.tasks], ensure_ascii=False)
                await self._update("runs", {"id": self._run}, tasks=tasks)
            case Asked(question=question):
                self._question = question
                await self._insert("questions", run=self._run, id=question.id, text=question.text)
            case Answered(answer=answer) if self._question:
                if answer and self._question.expects is Expects.WORDS:
                    answer = MASK  # "What is the password?" is a question too
                await self._update("questions", {"run": self._run, "id": event.question_id}, answer=answer)
            case Finished():
                await self._finish(event)

    async def _new_step(self, event: Acting | Acted, **columns: object) -> None:
        self._steps += 1
        await self._insert(
            "steps", run=self._run, number=self._steps, time=event.time, description=event.description, **columns
        )

    async def _end_step(self, event: Acted) -> None:
        announced, self._announced = self._announced, None
        looking, self._looking = self._looking, 0.0
        if announced != event.number:  # it failed before there was anything to announce
            await self._new_step(event)
        await self._update(
            "steps",
            {"run": self._run, "number": self._steps},
            description=event.description,
            ok=event.ok,
            report=event.report,
            verified=event.verified,
            seconds=event.seconds,
            looking_seconds=looking,
            screenshot=await self._screenshot(event.screen, event.time),
        )

    async def _add_call(self, event: Thought) -> None:
        await self._insert(
            "calls",
            run=self._run,
            step=self._steps + 1,
            time=event.time,
            role=event.role,
            prompt=event.prompt,
            reply=event.reply,
            seconds=event.seconds,
            prompt_tokens=event.prompt_tokens,
            reply_tokens=event.reply_tokens,
            point=event.point and json.dumps([event.point.x, event.point.y]),
            screenshot=await self._screenshot(event.screen, event.time),
        )

    async def _finish(self, event: Finished) -> None:
        outcome = asdict(event.outcome)
        objective = event.outcome.objective
        # One that was stopped in the queue never started.
        if not await self._database.rows("SELECT 1 FROM runs WHERE id = ?", (self._run,)):
            await self._insert("runs", id=self._run, started=event.time, objective=objective)
        await self._update("runs", {"id": outcome.pop("id")}, **outcome)
        await self._update("jobs", {"id": self._run}, objective=objective)
        await screenshots.prune(self._database, self._settings)

    async def _screenshot(self, screen: Screen | None, taken: float) -> int | None:
        if screen is None or not self._settings.screenshots:
            return None
        screen = replace(screen, elements=screen.elements or screenshots.still_shown(self._look, screen.pixels))
        self._kept = await screenshots.keep(self._database, self._settings, self._run, screen, taken, self._kept)
        return self._kept.number

    async def _insert(self, table: str, **columns: object) -> None:
        names, places = ", ".join(columns), ", ".join("?" * len(columns))
        await self._database.rows(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({places})", [*columns.values()])

    async def _update(self, table: str, where: Mapping[str, object], **columns: object) -> None:
        changes, conditions = ", ".join(f"{name} = ?" for name in columns), " AND ".join(f"{key} = ?" for key in where)
        await self._database.rows(
            f"UPDATE {table} SET {changes} WHERE {conditions}", [*columns.values(), *where.values()]
        )
