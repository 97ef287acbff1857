"""Playing one sound at a time. Cancelling the task that awaits a sound silences it."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from assistant.core.errors import Unavailable
from assistant.voice.devices import Stream
from assistant.voice.sound import Samples, Sound, join, resample, silence

OnPlayed = Callable[[Samples, int, str], None]
"""Is given each block that goes out, its rate, and the words being said around it."""

_LINGER_SECONDS = 15.0  # an open stream starts at once, and keeps the delay of its echo the same
_DRAIN_SECONDS = 0.2  # of silence after a sound, so that it has left the buffers when `play` returns
_DUCKED = 0.25
_WORDS_AROUND = 4


@dataclass(slots=True)
class _Playing:
    samples: Samples
    words: list[str]
    finish: Callable[[], object]
    position: int = 0
    moved: float = field(default_factory=time.monotonic)

    def words_here(self) -> str:
        here = len(self.words) * self.position // len(self.samples)
        return " ".join(self.words[max(0, here - _WORDS_AROUND) : here + _WORDS_AROUND + 1])


class Speaker:
    def __init__(self, device: str, on_played: OnPlayed | None = None) -> None:
        self.ducked = False  # the user is talking
        self._device, self._on_played = device, on_played
        self._stream: Stream | None = None
        self._playing: _Playing | None = None
        self._closing: asyncio.TimerHandle | None = None
        self._lock = threading.RLock()  # a cancelled `play` may still be opening the stream

    async def play(self, sound: Sound) -> None:
        """Raises `Unavailable` when there is no speaker. The next call looks for one again."""
        loop = asyncio.get_running_loop()
        if self._closing:
            self._closing.cancel()
        try:
            stream = await asyncio.to_thread(self._open)
            finished = asyncio.Event()
            samples = join([resample(sound.samples, sound.rate, stream.rate), silence(_DRAIN_SECONDS, stream.rate)])
            playing = _Playing(samples, sound.words.split(), lambda: loop.call_soon_threadsafe(finished.set))
            self._playing = playing
            while not finished.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(1.0):
                        await finished.wait()
                if time.monotonic() - playing.moved > 3.0:
                    await asyncio.to_thread(stream.close)
                    raise Unavailable("The speaker is gone. Plug it in again to hear me.")
        finally:
            self._playing = None
            self._closing = loop.call_later(_LINGER_SECONDS, loop.run_in_executor, None, self._close)

    async def close(self) -> None:
        if self._closing:
            self._closing.cancel()
        await asyncio.to_thread(self._close)

    def _open(self) -> Stream:
        with self._lock:
            if not self._stream or not self._stream.running or self._stream.moved():
                self._close()
                self._stream = Stream("output", self._device, self._fill)
            return self._stream

    def _close(self) -> None:
        with self._lock:
            stream, self._stream = self._stream, None
            if stream:
                stream.close()

    def _fill(self, block: Samples, rate: int) -> None:
        words = ""
        if playing := self._playing:
            part = playing.samples[playing.position : playing.position + len(block)]
            block[: len(part)] = part[:, None] * (_DUCKED if self.ducked else 1.0)
            words = playing.words_here()
            playing.position += len(part)
            playing.moved = time.monotonic()
            if len(part) < len(block):
                self._playing = None
                playing.finish()
        if self._on_played:
            self._on_played(block[:, 0].copy(), rate, words)
