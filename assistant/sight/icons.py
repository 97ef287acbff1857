"""Finding a picture on the screen: a user's icon, or the control that a skill clicked."""

from __future__ import annotations

import io
import logging
from collections.abc import Hashable
from pathlib import Path

import cv2
import numpy as np

from assistant.core.errors import UsageError
from assistant.core.geometry import Box
from assistant.core.screen import Element, Role, Source
from assistant.core.stop import Stop
from assistant.core.windows import Pixels
from assistant.sight.layout import overlap
from assistant.sight.ocr.ink import Grey
from assistant.sight.pictures import open_picture

log = logging.getLogger(__name__)

_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".webp"}
_SCALES = (1.0, 2.0, 0.5, 1.5, 1.25, 0.75)  # the screen's scaling may have changed since the picture was taken
_ALIKE = 0.9
_SAME = 0.985
_MOST = 30


class Icons:
    """A folder of pictures, each named for what it shows. It is read afresh when it changes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: tuple[Hashable, list[tuple[str, Grey]]] = ((), [])

    def revision(self) -> tuple[tuple[Path, float], ...]:
        paths = sorted(self._folder.iterdir()) if self._folder.is_dir() else []
        return tuple(
            (path, path.stat().st_mtime) for path in paths if path.suffix.lower() in _SUFFIXES and path.is_file()
        )

    def find(self, grey: Grey, stop: Stop) -> list[Element]:
        revision = self.revision()
        if revision != self._loaded[0]:
            self._loaded = revision, [icon for path, _ in revision if (icon := _load(path))]
        return [
            Element(name, Role.ICON, box, score, Source.TEMPLATE)
            for name, template in self._loaded[1]
            for box, score in _occurrences(grey, template, stop)
        ]


def find_picture(png: bytes, pixels: Pixels, stop: Stop) -> list[tuple[Box, float]]:
    """Where the picture shows, and how alike it is there."""
    template = _template(open_picture(io.BytesIO(png), "The control's picture"))
    return _occurrences(cv2.cvtColor(pixels, cv2.COLOR_BGRA2GRAY), template, stop)


def _load(path: Path) -> tuple[str, Grey] | None:
    try:
        return " ".join(path.stem.replace("_", " ").replace("-", " ").split()), _template(open_picture(path, str(path)))
    except UsageError as error:
        log.warning("An icon is left out: %s", error)
        return None


def _template(pixels: Pixels) -> Grey:
    return cv2.cvtColor(pixels, cv2.COLOR_BGRA2GRAY)


def _occurrences(grey: Grey, template: Grey, stop: Stop) -> list[tuple[Box, float]]:
    found: list[tuple[Box, float]] = []
    if template.std() < 3:
        return found  # a blank picture is like everything
    for scale in _SCALES:
        stop.check()
        height, width = (round(side * scale) for side in template.shape)
        if min(height, width) < 8 or height > grey.shape[0] or width > grey.shape[1]:
            continue
        sized = cv2.resize(template, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        # A dark theme turns an icon over, which leaves it as alike as before but for the sign.
        scores = np.abs(cv2.matchTemplate(grey, sized, cv2.TM_CCOEFF_NORMED))
        for _ in range(_MOST):
            _, score, _, (x, y) = cv2.minMaxLoc(scores)
            if score < _ALIKE:
                break
            box = Box(x, y, x + width, y + height)
            scores[box.moved(-width // 2, -height // 2).slices] = 0
            if grey[box.slices].std() >= 3 and all(overlap(box, other) < 0.5 for other, _ in found):
                found.append((box, round(min(1.0, score), 3)))
        if any(score >= _SAME for _, score in found):
            break
    best = max((score for _, score in found), default=0.0)
    return [(box, score) for box, score in found if score >= best - 0.03]
