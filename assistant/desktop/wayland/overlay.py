"""Marks and the status strip on Wayland."""

from __future__ import annotations

import sys

assert sys.platform == "linux"

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from assistant.core.errors import Unavailable
from assistant.core.geometry import Box
from assistant.core.windows import Monitor, Pixels
from assistant.desktop.covering import CoveringOverlay, Layer, bounds
from assistant.desktop.linux.fonts import font_for
from assistant.desktop.wayland.outputs import Head, Outputs
from assistant.desktop.wayland.wire import Wire

if TYPE_CHECKING:
    from assistant.desktop.drawing import Sprite
    from assistant.desktop.x11.overlay import Panes

LAYER_SHELL = "zwlr_layer_shell_v1"


class WaylandOverlay(CoveringOverlay):
    """On layer-shell surfaces. GNOME has none, but shows X11's unmanaged windows above all others."""

    def __init__(
        self, wire: Wire, outputs: Outputs, picture_of: Callable[[Head], Pixels], environment: Mapping[str, str]
    ) -> None:
        super().__init__()
        self._wire = wire
        self._outputs = outputs
        self._picture_of = picture_of
        self._environment = environment
        self._objects: dict[Layer, list[tuple[int, int]]] = {}  # each with the opcode that destroys it

    def close(self) -> None:
        if panes := vars(self).get("_panes"):
            panes.connection.close()

    def _monitors(self) -> Sequence[Monitor]:
        return self._outputs.read()[0].monitors

    def _capture(self, box: Box | None) -> tuple[Pixels, Box]:
        return self._outputs.grab(box, self._picture_of)

    def _font_for(self, character: str) -> str | None:
        return font_for(character)

    def _show(self, layer: Layer, sprites: Sequence[Sprite]) -> None:
        if not self._wire.offers(LAYER_SHELL, "wp_viewporter"):
            self._show_through_x11(layer, sprites)
            return
        coordinates, heads = self._outputs.read()
        with self._wire.lock:
            former, self._objects[layer] = self._objects.get(layer, []), []
            for head, monitor in zip(heads, coordinates.monitors, strict=True):
                if here := [sprite for sprite in sprites if sprite.box.intersection(monitor.box).area]:
                    place = coordinates.box_to_native(bounds(here))
                    self._objects[layer] += self._surface(head, place, coordinates.box_to_picture(place), here)
            for target, destroy in former:
                self._wire.send(target, destroy)
            self._wire.sync()

    def _surface(self, head: Head, place: Box, area: Box, sprites: Sequence[Sprite]) -> list[tuple[int, int]]:
        from PIL import Image

        wire = self._wire
        image = Image.new("RGBA", (area.width, area.height))
        for sprite in sprites:
            image.paste(sprite.image, (sprite.box.left - area.left, sprite.box.top - area.top))
        compositor, shell, viewporter = map(wire.only, ("wl_compositor", LAYER_SHELL, "wp_viewporter"))
        serials: list[int] = []
        above_all, top_left = 3, 1 | 4
        wire.send(compositor, 0, surface := wire.create())
        wire.send(compositor, 1, nowhere := wire.create())
        wire.send(surface, 5, nowhere)  # set_input_region
        wire.send(nowhere, 0)
        wire.send(viewporter, 1, viewport := wire.create(), surface)
        wire.send(viewport, 2, place.width, place.height)  # set_destination
        wire.send(shell, 0, role := wire.create({0: ("u", serials.append)}), surface, head.output, above_all, "operate")
        wire.send(role, 0, place.width, place.height)  # set_size
        wire.send(role, 1, top_left)  # set_anchor
        wire.send(role, 2, -1)  # set_exclusive_zone: panels do not push it aside
        wire.send(role, 3, place.top - head.box.top, 0, 0, place.left - head.box.left)  # set_margin
        wire.send(surface, 6)  # commit
        wire.wait(lambda: serials)
        wire.send(role, 6, serials[-1])  # ack_configure
        with wire.buffer(image.size, 4 * image.width, 0) as (buffer, file):
            os.write(file, image.tobytes("raw", "BGRA"))
        wire.send(surface, 1, buffer, 0, 0)  # attach
        wire.send(surface, 2, 0, 0, place.width, place.height)  # damage
        wire.send(surface, 6)
        return [(role, 7), (viewport, 0), (surface, 0), (buffer, 0)]

    def _show_through_x11(self, layer: Layer, sprites: Sequence[Sprite]) -> None:
        if self._panes:
            self._panes.show(layer, sprites)
        elif layer == "marks" and sum(min(sprite.image.size) > 12 for sprite in sprites) > 1:
            # Going without an outline or the strip is bearable. Choosing among labels that nobody sees is not.
            self._marks, self._beneath = [], None
            raise Unavailable("This desktop cannot show numbers. Name what you mean, or use an X11 session.")

    @cached_property
    def _panes(self) -> Panes | None:
        """Only where X11's pixels are those of the picture, or marks would point at the wrong things."""
        if not self._environment.get("DISPLAY"):
            return None
        from assistant.desktop.x11.connection import Connection
        from assistant.desktop.x11.overlay import Panes
        from assistant.desktop.x11.screens import Screens

        connection = Connection(self._environment)
        screens = Screens(connection, self._environment)
        if screens.map().picture == self._outputs.read()[0].picture:
            return Panes(connection, screens)
        connection.close()
        return None
