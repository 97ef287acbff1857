"""From an application's own coordinates to screenshot pixels."""

from __future__ import annotations

from dataclasses import dataclass

from assistant.core.geometry import Box
from assistant.core.windows import Window

_SCALES = (1.0, 2.0, 1.25, 1.5, 1.75, 2.25, 2.5, 3.0, 4.0, 0.5)
_DECORATION = 48  # as much as a title bar or a shadow may add at one edge


@dataclass(frozen=True, slots=True)
class Placement:
    scale: float = 1.0
    dx: int = 0
    dy: int = 0

    @classmethod
    def fitting(cls, reported: Box, window: Window) -> Placement:
        """Toolkits count in logical or real pixels, from the screen or (on Wayland) from the window, and do not say
        which. Laying the box that they report for the window over the true one tells."""
        scale, true = min(
            ((scale, box) for scale in _SCALES for box in (window.box, window.frame or window.box)),
            key=lambda pair: _misfit(reported, *pair),
        )
        scaled = cls(scale).place(reported)
        dx, dy = true.center.x - scaled.center.x, true.center.y - scaled.center.y
        from_screen = (reported.left, reported.top) != (0, 0) and max(abs(dx), abs(dy)) <= _DECORATION * scale
        return cls(scale) if from_screen else cls(scale, dx, dy)

    def place(self, box: Box) -> Box:
        left, top, right, bottom = (round(edge * self.scale) for edge in box.edges)
        return Box(left, top, right, bottom).moved(self.dx, self.dy)


def _misfit(reported: Box, scale: float, true: Box) -> float:
    """Differences of a decoration's size weigh less than those that only another scale explains."""
    wider, taller = reported.width * scale - true.width, reported.height * scale - true.height
    return abs(wider) + abs(taller) + (0 if scale.is_integer() else _DECORATION / 2)
