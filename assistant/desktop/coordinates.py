"""The one map between a platform's own coordinates and screenshot pixels.

A platform lays its monitors out in its own units (pixels on X11 and Windows, points on macOS and Wayland), from any
origin. The picture of all monitors starts at (0, 0) and has one density throughout, that of the densest monitor, so
no detail is lost and monitors that touch on the desk touch in the picture.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from assistant.core.errors import Unavailable
from assistant.core.geometry import Box, Point
from assistant.core.windows import Monitor


@dataclass(frozen=True, slots=True)
class Output:
    """A monitor as its platform describes it."""

    box: Box  # in the platform's units
    density: float = 1.0  # pixels in one unit: 2 on a Retina display
    scale: float = 1.0  # how much larger than usual its controls are, in its own pixels


class CoordinateMap:
    def __init__(self, outputs: Sequence[Output]) -> None:
        if not outputs:
            raise Unavailable("No monitor is switched on. Connect one, or use --headless.")
        self.outputs = tuple(outputs)
        self.native = reduce(Box.union, (output.box for output in outputs))
        self.density = max(output.density for output in outputs)
        self.picture = self.box_to_picture(self.native)
        self.monitors = tuple(
            Monitor(self.box_to_picture(output.box), output.scale * self.density / output.density) for output in outputs
        )

    def to_picture(self, x: float, y: float) -> Point:
        """The pixel that a position lies in."""
        return Point(
            math.floor((x - self.native.left) * self.density), math.floor((y - self.native.top) * self.density)
        )

    def to_native(self, point: Point) -> tuple[float, float]:
        """The middle of a pixel. Where the platform wants whole units, round down."""
        return self.native.left + (point.x + 0.5) / self.density, self.native.top + (point.y + 0.5) / self.density

    def box_to_picture(self, box: Box) -> Box:
        """The pixels whose middles lie in the box."""
        moved = box.moved(-self.native.left, -self.native.top)
        return Box(*(math.ceil(edge * self.density - 0.5) for edge in moved.edges))

    def box_to_native(self, box: Box) -> Box:
        """The whole units that cover the box."""
        left, top, right, bottom = (edge / self.density for edge in box.edges)
        covering = Box(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))
        return covering.moved(self.native.left, self.native.top)

    def nearest(self, point: Point) -> Point:
        """The closest pixel that some monitor shows."""
        candidates = (
            Point(min(max(point.x, box.left), box.right - 1), min(max(point.y, box.top), box.bottom - 1))
            for box in (monitor.box for monitor in self.monitors)
        )
        return min(candidates, key=lambda near: math.hypot(near.x - point.x, near.y - point.y))

    def index_at(self, point: Point) -> int:
        """Which of `outputs` and `monitors` shows this pixel, or comes closest."""
        near = self.nearest(point)
        return next(index for index, monitor in enumerate(self.monitors) if monitor.box.contains(near))

    def clip(self, box: Box | None) -> Box:
        """What `grab` returns for a box: the same part as `pixels[box.slices]` of the whole picture."""
        return self.picture if box is None else box.intersection(self.picture)
