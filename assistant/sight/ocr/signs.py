"""A character on its own, as on a keypad. With no word round it, the network takes signs for others like them."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from assistant.sight.ocr.ink import Grey
from assistant.sight.ocr.models import HEIGHT, Letter, recognise

_LOOKALIKES = {"十": "+", "一": "-", "二": "=", "米": "*"}
_TOLD_BY_SHAPE = 0.8


def read_sign(strip: Grey) -> list[Letter]:
    """`strip` is dark on light. It is read with more margin than a word, as its ink is not a line's height."""
    margin = len(strip) // 3
    roomy = cv2.copyMakeBorder(strip, margin // 2, margin // 2, margin, margin, cv2.BORDER_REPLICATE)
    letters = [replace(letter, x=letter.x - margin) for letter in recognise(roomy, HEIGHT / len(roomy))]
    if len(letters) == 1 and (text := _by_shape(strip < 150) or _LOOKALIKES.get(letters[0].text)):
        return [replace(letters[0], text=text, confidence=_TOLD_BY_SHAPE)]
    sure = letters and min(letter.confidence for letter in letters) >= _TOLD_BY_SHAPE
    return letters if sure else recognise(strip, 0.85 * HEIGHT / len(strip))


def _by_shape(ink: Grey) -> str:
    rows, columns = np.nonzero(ink)
    if rows.size < 3:
        return ""
    height, width = np.ptp(rows) + 1, np.ptp(columns) + 1
    bars = np.count_nonzero(np.diff(ink.any(axis=1), prepend=False)) // 2
    if rows.size >= 0.9 * width * len(set(rows.tolist())) and width >= 1.4 * height and width <= 40:
        return {1: "-", 2: "="}.get(int(bars), "")
    return "/" if height > 1.5 * width > 4 and np.corrcoef(rows, columns)[0, 1] < -0.88 else ""
