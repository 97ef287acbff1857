"""The screen as it is now, with what the last look found on the parts that have not changed since."""

from __future__ import annotations

import asyncio
import base64
import zlib
from dataclasses import dataclass

from assistant.core.windows import Scene
from assistant.history.records import SeenElement
from assistant.history.screenshots import plain, still_shown
from assistant.server.feed import Feed


@dataclass(frozen=True, slots=True)
class LiveScreen:
    version: int  # the same for the same pixels
    width: int
    height: int
    picture: str | None  # a data URL; None if the viewer said that it has this version
    elements: list[SeenElement]
    point: list[int] | None
    target: list[int] | None


class Camera:
    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._turn = asyncio.Lock()  # however many viewers there are, they get one thread

    async def shoot(self, known: int | None) -> LiveScreen:
        async with self._turn:
            assert self._feed.scene
            return await asyncio.to_thread(self._shoot, self._feed.scene, known)

    def _shoot(self, scene: Scene, known: int | None) -> LiveScreen:
        from assistant.sight.pictures import encode

        look, point, target = self._feed.look, self._feed.point, self._feed.target
        pixels = scene.grab()
        version = zlib.crc32(pixels.tobytes())
        jpeg = b"" if version == known else encode(pixels, format="jpeg")
        return LiveScreen(
            version=version,
            width=pixels.shape[1],
            height=pixels.shape[0],
            picture=f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" if jpeg else None,
            elements=plain(still_shown(look, pixels)),
            point=[point.x, point.y] if point else None,
            target=list(target.edges) if target else None,
        )
