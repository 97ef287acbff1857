"""The monitors of an X screen, and their pixels."""

from __future__ import annotations

import re
import threading
from collections.abc import Mapping
from typing import TYPE_CHECKING

from assistant.core.geometry import Box
from assistant.core.windows import Pixels
from assistant.desktop.coordinates import CoordinateMap, Output
from assistant.desktop.x11.connection import Connection, authorized, content

if TYPE_CHECKING:
    from mss import MSS


class Screens:
    def __init__(self, connection: Connection, environment: Mapping[str, str]) -> None:
        self._connection = connection
        self._environment = environment
        self._lock = threading.Lock()
        self._camera: MSS | None = None
        self._camera_covers: Box | None = None

    def map(self) -> CoordinateMap:
        """Read anew each time, since monitors come and go. The primary one is first."""
        root = self._connection.root
        with self._connection:
            resources = self._connection.ask_property(root.id, "RESOURCE_MANAGER")
            found = root.xrandr_get_monitors().monitors if hasattr(root, "xrandr_get_monitors") else []
            boxes = [
                Box(each.x, each.y, each.x + each.width_in_pixels, each.y + each.height_in_pixels)
                for each in sorted(found, key=lambda each: not each.primary)
            ]
            size = root.get_geometry()
            dpi = re.search(rb"^Xft\.dpi:\s*([1-9]\d*)", content(resources), re.MULTILINE)
        whole = Box(0, 0, size.width, size.height)
        shown = [part for box in dict.fromkeys(boxes) if (part := box.intersection(whole)).area] or [whole]
        return CoordinateMap([Output(box, scale=int(dpi[1]) / 96 if dpi else 1.0) for box in shown])

    def grab(self, box: Box | None = None) -> tuple[Pixels, Box]:
        """The pixels, and the part of the picture that they are."""
        import mss
        import numpy as np

        coordinates = self.map()
        part = coordinates.clip(box)
        if not part.area:
            return np.zeros((part.height, part.width, 4), np.uint8), part
        with self._lock:
            try:
                # mss sizes its shared memory once.
                if self._camera is None or self._camera_covers != coordinates.native:
                    self._close_camera()
                    with authorized(self._environment):
                        self._camera = mss.MSS(display=self._environment["DISPLAY"])
                    self._camera_covers = coordinates.native
                shot = self._camera.grab(coordinates.box_to_native(part).edges)
            except mss.ScreenShotError:
                self._close_camera()
                raise self._connection.gone() from None
        return np.frombuffer(shot.raw, np.uint8).reshape(part.height, part.width, 4), part

    def close(self) -> None:
        with self._lock:
            self._close_camera()

    def _close_camera(self) -> None:
        camera, self._camera = self._camera, None
        if camera:
            camera.close()
