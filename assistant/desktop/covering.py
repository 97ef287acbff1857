"""An overlay for window systems whose screenshots include it: it takes itself out of them again."""

from __future__ import annotations

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, Literal, TypeAlias

from assistant.core.geometry import Box
from assistant.core.screen import Mark
from assistant.core.stop import Stop
from assistant.core.windows import Monitor, Pixels

if TYPE_CHECKING:
    from assistant.desktop.drawing import Sprite

Layer: TypeAlias = Literal["marks", "strip"]
REPAINT_SECONDS = 0.5
_BLANK = 0x80


class CoveringOverlay(ABC):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._marks: list[Sprite] = []
        self._beneath: tuple[Pixels, Box] | None = None
        self._strip: Box | None = None
        self._former_strips: dict[Box, float] = {}  # until when each may linger

    @abstractmethod
    def _monitors(self) -> Sequence[Monitor]: ...

    @abstractmethod
    def _capture(self, box: Box | None) -> tuple[Pixels, Box]:
        """The screen as it is, and the part of the picture that was taken."""

    @abstractmethod
    def _show(self, layer: Layer, sprites: Sequence[Sprite]) -> None:
        """Replace what a layer shows."""

    @abstractmethod
    def _font_for(self, character: str) -> str | None: ...

    def mark(self, marks: Sequence[Mark]) -> None:
        with self._lock:
            if self._marks:
                self._show("marks", [])
                self._await_marks(shown=False)
                self._marks, self._beneath = [], None
            if not marks:
                return
            from assistant.desktop.drawing import draw_marks

            if sprites := draw_marks(marks, self._monitors(), self._font_for):
                self._beneath = self._capture(bounds(sprites))
                self._marks = sprites
                self._show("marks", sprites)
                self._await_marks(shown=True)

    def status(self, state: str, text: str = "") -> None:
        sprites = []
        if state:
            from assistant.desktop.drawing import draw_strip

            sprites.append(draw_strip(state, text, self._monitors()[0], self._font_for))
        with self._lock:
            if self._strip:
                self._former_strips[self._strip] = time.monotonic() + REPAINT_SECONDS
            self._strip = sprites[0].box if sprites else None
            self._show("strip", sprites)

    def grab_beneath(self, box: Box | None) -> Pixels:
        """Under the marks is what was there when they came. The strip stays for hours, so it is a blank instead."""
        with self._lock:
            pixels, part = self._capture(box)
            if self._beneath:
                saved, origin = self._beneath
                for sprite in self._marks:
                    shared = sprite.box.intersection(part).intersection(origin)
                    if shared.area:
                        _within(pixels, part, shared)[:] = _within(saved, origin, shared)
            self._former_strips = {old: end for old, end in self._former_strips.items() if end > time.monotonic()}
            for strip in filter(None, (self._strip, *self._former_strips)):
                _within(pixels, part, strip)[:] = _BLANK
            return pixels

    def _await_marks(self, shown: bool) -> None:
        """A compositor draws later, and without one each application repaints its own part."""
        import numpy as np

        bright = [sprite for sprite in self._marks if sprite.image.getpixel((0, 0))[0] > 0x80]  # type: ignore[index]
        probes = [(sprite.box, np.asarray(sprite.image)[..., 2::-1]) for sprite in bright[:: len(bright) // 64 + 1]]

        def settled() -> bool:
            pixels, part = self._capture(bounds(self._marks))
            there = (np.array_equal(_within(pixels, part, box)[..., :3], drawn) for box, drawn in probes)
            return any(there) is shown

        if probes:
            Stop().poll(settled, REPAINT_SECONDS, 0.005)


def bounds(sprites: Sequence[Sprite]) -> Box:
    return reduce(Box.union, (sprite.box for sprite in sprites))


def _within(pixels: Pixels, part: Box, box: Box) -> Pixels:
    return pixels[box.moved(-part.left, -part.top).slices]
