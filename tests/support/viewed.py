"""A real session with the viewer beside it. It prints the link; each line of stdin has it emit a made-up planner run.

A double for the planner: the viewer has to show a point, a role and tasks that the test knows in advance.
"""

import asyncio
import sys

from assistant.server.viewer import serving
from assistant.session.settings import load_settings
from assistant.session.wiring import open_session
from tests.support.records import MARKUP, planner_run


async def main():
    async with open_session(load_settings(), headless=True) as session, serving(session, 0) as link:
        print(link, flush=True)
        while await asyncio.to_thread(sys.stdin.readline):
            for event in planner_run(text=MARKUP, label=MARKUP)[:4]:
                session.events.emit(event)
            for event in planner_run(text=MARKUP, label=MARKUP):
                await session.history.record(event)


asyncio.run(main())
