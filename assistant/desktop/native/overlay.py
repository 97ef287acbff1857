"""Capturing the screen with mss, and the overlay that takes itself out of the picture."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from assistant.core.errors import Unavailable
from assistant.core.geometry import Box
from assistant.core.windows import Monitor, Pixels
from assistant.desktop.coordinates import CoordinateMap
from assistant.desktop.covering import CoveringOverlay, Layer, bounds

if TYPE_CHECKING:
    from PIL.Image import Image

    from assistant.desktop.drawing import Sprite


class Painter(Protocol):
    """Windows that stay on top, and take neither focus nor clicks."""

    @property
    def fonts(self) -> Mapping[str, str]:
        """Font files by the first word of a character's Unicode name, such as HANGUL; "" is for all others."""

    def show(self, layer: Layer, image: Image, box: Box) -> None:
        """Each pixel is wholly opaque or wholly clear. The box is in the platform's units."""

    def hide(self, layer: Layer) -> None: ...

    def close(self) -> None: ...


class NativeOverlay(CoveringOverlay):
    def __init__(self, painter: Painter, coordinates: Callable[[], CoordinateMap]) -> None:
        super().__init__()
        self._painter, self._coordinates = painter, coordinates

    def _monitors(self) -> Sequence[Monitor]:
        return self._coordinates().monitors

    def _font_for(self, character: str) -> str | None:
        fonts = self._painter.fonts
        return fonts.get(unicodedata.name(character, "").partition(" ")[0], fonts[""])

    def _show(self, layer: Layer, sprites: Sequence[Sprite]) -> None:
        if not sprites:
            self._painter.hide(layer)
            return
        from PIL import Image

        coordinates = self._coordinates()
        native = coordinates.box_to_native(bounds(sprites))
        whole = coordinates.box_to_picture(native)
        image = Image.new("RGBA", (whole.width, whole.height))
        for sprite in sprites:
            image.paste(sprite.image, (sprite.box.left - whole.left, sprite.box.top - whole.top))
        self._painter.show(layer, image, native)

    def _capture(self, box: Box | None) -> tuple[Pixels, Box]:
        import mss
        import numpy as np

        coordinates = self._coordinates()
        wanted = coordinates.clip(box)
        if not wanted.area:
            return np.zeros((wanted.height, wanted.width, 4), np.uint8), wanted
        native = coordinates.box_to_native(wanted)
        try:
            with mss.MSS() as screen:
                shot = screen.grab(native.edges)
        except mss.ScreenShotError:
            raise Unavailable("The screen cannot be captured. Unlock it, and close any security prompt.") from None
        taken = np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4)
        return fit(taken, coordinates.box_to_picture(native), wanted), wanted


def fit(taken: Pixels, covered: Box, wanted: Box) -> Pixels:
    """The wanted part of a capture. One from a monitor less dense than the picture is enlarged."""
    import numpy as np

    height, width, _ = taken.shape
    part = wanted.moved(-covered.left, -covered.top)
    if (width, height) == (covered.width, covered.height):
        return np.ascontiguousarray(taken[part.slices])
    rows = np.arange(part.top, part.bottom) * height // covered.height
    columns = np.arange(part.left, part.right) * width // covered.width
    enlarged: Pixels = taken.take(rows, axis=0).take(columns, axis=1)
    return enlarged
