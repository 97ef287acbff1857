"""A picture in the place of a desktop."""

from __future__ import annotations

from collections.abc import Mapping

from assistant.core.geometry import Box
from assistant.core.windows import Monitor, Pixels, Window


class Still:
    """Implements `Scene`, without windows."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels

    @property
    def environment(self) -> Mapping[str, str]:
        return {}

    def monitors(self) -> tuple[Monitor, ...]:
        return (Monitor(Box(0, 0, self.pixels.shape[1], self.pixels.shape[0])),)

    def grab(self, box: Box | None = None) -> Pixels:
        return self.pixels[box.slices] if box else self.pixels

    def windows(self) -> tuple[Window, ...]:
        return ()

    def active_window(self) -> Window | None:
        return None
