"""The rectangles in a picture: buttons, input boxes, cells and empty checkboxes."""

from __future__ import annotations

import cv2
import numpy as np

from assistant.core.geometry import Box
from assistant.sight.ocr.ink import Grey


def find_frames(edges: Grey) -> list[Box]:
    """The insides of closed, roughly rectangular outlines."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - edges, connectivity=4)
    widths, heights, areas = stats[:, 2], stats[:, 3], stats[:, 4]
    likely = (widths >= 8) & (heights >= 8) & (heights <= 400) & (areas >= 0.4 * widths * heights)
    frames = []
    for label in np.flatnonzero(likely[1:]) + 1:
        x, y, width, height, _ = stats[label].tolist()
        own = labels[y : y + height, x : x + width] == label
        sides = (own[1], own[-2], own[:, 1], own[:, -2])
        top, bottom, left, right = (np.count_nonzero(side) / len(side) for side in sides)
        if min(top, bottom) > 0.65 and min(left, right) > (0.25 if width > 2 * height else 0.65):
            frames.append(Box(x, y, x + width, y + height))
    return frames
