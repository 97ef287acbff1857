"""The rectangles in a picture: buttons, input boxes and empty checkboxes."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from assistant.core.geometry import Box
from assistant.sight.ocr.ink import Grey


@dataclass(frozen=True, slots=True)
class Frame:
    box: Box
    arrow: bool  # one that points down stands at its right end


def find_frames(grey: Grey, edges: Grey) -> list[Frame]:
    """The insides of closed, roughly rectangular outlines."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - edges, connectivity=4)
    widths, heights, areas = stats[:, 2], stats[:, 3], stats[:, 4]
    likely = (widths >= 8) & (heights >= 8) & (heights <= 400) & (areas >= 0.4 * widths * heights)
    boxes = []
    for label in np.flatnonzero(likely[1:]) + 1:
        x, y, width, height, _ = stats[label].tolist()
        own = labels[y : y + height, x : x + width] == label
        sides = (own[1], own[-2], own[:, 1], own[:, -2])
        top, bottom, left, right = (np.count_nonzero(side) / len(side) for side in sides)
        if min(top, bottom) > 0.65 and min(left, right) > (0.25 if width > 2 * height else 0.65):
            boxes.append(Box(x, y, x + width, y + height))
    return [Frame(box, _ends_in_arrow(grey, box)) for box in _without_tables(boxes)]


def _without_tables(boxes: list[Box]) -> list[Box]:
    """A box that shares a border with one beside it, and with one over or under it, is a cell."""
    rows = {(box.top, edge) for box in boxes for edge in (box.left, -box.right)}
    columns = {(box.left, edge) for box in boxes for edge in (box.top, -box.bottom)}

    def adjoins(edges: set[tuple[int, int]], line: int, start: int, end: int) -> bool:
        return any((line, end + border) in edges or (line, border - start) in edges for border in (1, 2, 3))

    return [
        box
        for box in boxes
        if not (adjoins(rows, box.top, box.left, box.right) and adjoins(columns, box.left, box.top, box.bottom))
    ]


def _ends_in_arrow(grey: Grey, frame: Box) -> bool:
    if not 14 <= frame.height <= 100 or frame.width < 1.6 * frame.height:
        return False
    end = grey[frame.top + 3 : frame.bottom - 3, frame.right - frame.height * 3 // 2 : frame.right - 2].astype(np.int16)
    ink = np.abs(end - np.median(end)) > 50
    columns = np.flatnonzero(ink.any(axis=0))
    if not columns.size:
        return False
    _, labels = cv2.connectedComponents(ink.view(np.uint8))
    last = labels == labels[:, columns[-1]].max()
    last = last[:, last.any(axis=0)]
    spans = [np.ptp(np.flatnonzero(row)) + 1 for row in last if row.any()]
    narrows = max(spans[:3]) >= 0.75 * last.shape[1] and spans[-1] <= 0.45 * last.shape[1]
    return bool(narrows and len(spans) >= 3 and last.shape[1] >= 1.1 * len(spans))
