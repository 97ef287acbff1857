"""The overlay's windows. AppKit draws only on a main thread, which asyncio has, so they get a process of their own."""

from __future__ import annotations

import sys

assert sys.platform == "darwin"

import base64
import io
import json
import subprocess
from contextlib import suppress
from typing import TYPE_CHECKING

from assistant.core.errors import Unavailable
from assistant.core.geometry import Box
from assistant.desktop.covering import Layer

if TYPE_CHECKING:
    from PIL.Image import Image


class MacPainter:
    def __init__(self) -> None:
        self.fonts = {"": "/System/Library/Fonts/Supplemental/Arial Unicode.ttf"}
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def show(self, layer: Layer, image: Image, box: Box) -> None:
        png = io.BytesIO()
        image.save(png, "png", compress_level=1)
        self._order(layer=layer, box=box.edges, png=base64.b64encode(png.getvalue()).decode())

    def hide(self, layer: Layer) -> None:
        if self._process:
            self._order(layer=layer)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.communicate()

    def _order(self, **order: object) -> None:
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", "assistant.desktop.macos.panes"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl+C stops an objective, not the overlay
        )
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(order).encode() + b"\n")
            self._process.stdin.flush()
            if self._process.stdout.readline():
                return
        self.close()
        raise Unavailable(
            "Marks cannot be drawn on the screen. Run Operate in the desktop's own session, not over ssh."
        )
