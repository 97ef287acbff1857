"""The pictures kept with steps, and their caps."""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from assistant.core.screen import Element, Screen
from assistant.core.settings import HistorySettings
from assistant.core.windows import Pixels
from assistant.history.database import Database
from assistant.history.records import SeenElement


@dataclass(frozen=True, slots=True)
class Kept:
    number: int
    screen: Screen
    png: bytes


def still_shown(look: Screen | None, pixels: Pixels) -> tuple[Element, ...]:
    """The elements of an earlier look whose part of the screen has not changed since."""
    if look is None or look.pixels.shape != pixels.shape:
        return ()
    return tuple(
        element
        for element in look.elements
        if look.pixels[element.box.slices].tobytes() == pixels[element.box.slices].tobytes()
    )


def plain(elements: Iterable[Element]) -> list[SeenElement]:
    return [
        SeenElement(element.text, element.role, list(element.box.edges), round(element.confidence, 3), element.source)
        for element in elements
    ]


async def keep(
    database: Database, settings: HistorySettings, run: str, screen: Screen, taken: float, last: Kept | None
) -> Kept:
    """A step's picture is often the next model call's too, and is then encoded once."""
    png = await asyncio.to_thread(_png, screen, last)
    if last and png is last.png and screen.elements == last.screen.elements:
        return last
    elements = json.dumps([asdict(element) for element in plain(screen.elements)], ensure_ascii=False)
    height, width = screen.pixels.shape[:2]
    [row] = await database.rows(
        "INSERT INTO screenshots (run, time, size, width, height, elements, png) VALUES (?, ?, ?, ?, ?, ?, ?)"
        " RETURNING number",
        (run, taken, len(png) + len(elements), width, height, elements, png),
    )
    await prune(database, settings)
    return Kept(row["number"], screen, png)


async def prune(database: Database, settings: HistorySettings) -> None:
    """Drop those that are too old, then the oldest until the rest fit."""
    await database.rows(
        """DELETE FROM screenshots WHERE number IN (
            SELECT number FROM (SELECT number, time, sum(size) OVER (ORDER BY time DESC) AS newer FROM screenshots)
            WHERE time < ? OR newer > ?)""",
        (time.time() - settings.screenshot_days * 86400.0, settings.screenshot_megabytes * 1e6),
    )


def _png(screen: Screen, last: Kept | None) -> bytes:
    import cv2
    import numpy as np

    if last and np.array_equal(screen.pixels, last.screen.pixels):
        return last.png
    quick = [cv2.IMWRITE_PNG_COMPRESSION, 1, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP]
    return cv2.imencode(".png", cv2.cvtColor(screen.pixels, cv2.COLOR_BGRA2BGR), quick)[1].tobytes()
