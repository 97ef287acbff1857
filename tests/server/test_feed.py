import asyncio
import json
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

from assistant.core.events import Finished, Notice, Started
from assistant.core.objectives import Objective, Origin, Outcome, Status
from assistant.server.viewer import serving
from assistant.session.wiring import open_session
from tests.support.records import settings_in


@asynccontextmanager
async def viewed(stage, folder):
    settings = settings_in(folder, model="none", files={"folder": folder})
    async with open_session(settings, environment=stage.environment) as session, serving(session, 0) as link:
        url, _, token = link.replace("http", "ws", 1).partition("#token=")
        options = {"max_queue": 1, "max_size": None, "ping_interval": None, "proxy": None}
        yield (
            session,
            lambda: connect(f"{url}api/events", additional_headers={"Authorization": f"Bearer {token}"}, **options),
        )


async def test_a_viewer_that_stops_reading_misses_events_and_holds_nothing_up(stage, tmp_path):
    async with viewed(stage, tmp_path) as (session, follow), follow() as viewer:
        for _ in range(3000):  # 60 MB, far more than the sockets between them hold
            session.events.emit(Notice("x" * 10_000))
            await asyncio.sleep(0)
        await session.submit(Objective("create a folder called through"))
        assert (tmp_path / "through").is_dir()
        received = []
        while "finished" not in received:
            received += [event["event"] for event in json.loads(await viewer.recv())]
        assert 0 < received.count("notice") < 3000


async def test_a_late_viewer_is_not_told_what_turned_out_to_be_a_password(stage, tmp_path):
    async with viewed(stage, tmp_path) as (session, follow):
        session.events.emit(Started("log in with hunter2", Origin.TYPED, id="a"))
        session.events.emit(Finished(Outcome("a", "log in with •••", Status.SUCCESS, "Logged in.")))
        async with follow() as viewer:
            past = await viewer.recv()
    assert "Logged in." in past and "hunter2" not in past
