"""The assistant listening to a virtual microphone, in front of a real page."""

import asyncio
import os
import time
from contextlib import asynccontextmanager, contextmanager
from tempfile import TemporaryDirectory
from unittest import mock

from assistant.core.stop import Stop
from assistant.session.hearing import listening
from assistant.session.settings import load_settings
from assistant.session.wiring import open_session
from scripts.benchmarks.voice.corpus import PAGE
from tests.support.audio import VirtualAudio
from tests.support.desktops import Stage


@contextmanager
def scene():
    """A desktop with the page, and a sound server. Nothing of the user's own settings or history is touched."""
    with TemporaryDirectory() as folder, Stage() as stage, VirtualAudio() as audio:
        private = {f"XDG_{kind}_HOME": f"{folder}/{kind}" for kind in ("CONFIG", "DATA", "STATE")}
        with mock.patch.dict(os.environ, private | audio.environment):
            yield stage, audio, stage.browse(PAGE)


class Listener:
    def __init__(self, session, hearing, events):
        self.session, self.events = session, events
        self.judged = []  # each utterance, with the time at which it was passed on
        take = hearing.take

        async def note(utterance):
            passed = time.time()
            await take(utterance)
            self.judged.append((utterance, passed))

        hearing.take = note

    async def until(self, probe, seconds=60):
        return await asyncio.to_thread(Stop().poll, probe, seconds)

    async def hear(self, audio, samples):
        """Play it, and wait until all that comes of it is over. Questions are declined."""
        self.events.clear()
        self.judged.clear()
        await asyncio.to_thread(audio.play, samples)
        await self.until(lambda: self.judged, 45)
        if any(utterance.guess for utterance, _ in self.judged):
            await self.until(lambda: self.session.question, 2)
        await self.rest()

    async def rest(self):
        while await self.until(lambda: self.session.question or not self.session.busy) and self.session.question:
            self.session.answer(self.session.question.id, None)


@asynccontextmanager
async def listener(stage, **overrides):
    events = []
    settings = load_settings(
        **{"model": "none", **overrides, "voice": {"sleep_minutes": 0, **overrides.get("voice", {})}}
    )
    async with open_session(settings, environment=stage.environment, subscribers=[events.append]) as session:
        await asyncio.to_thread(session.sight.warm)
        async with listening(session) as hearing:
            yield Listener(session, hearing, events)


def spread(items, size):
    """An even sample."""
    return items if not size or size >= len(items) else [items[len(items) * at // size] for at in range(size)]
