"""Telling ink from ground. Screens are drawn, not photographed: the ground is flat, and each glyph stands apart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from assistant.core.geometry import Box

Grey: TypeAlias = NDArray[Any]
Span: TypeAlias = tuple[int, int, int, int]  # a box's edges; there are too many glyphs to make a Box of each

_CONTRAST = 14
_TALLEST_GLYPH = 130
_RULE = 15  # a straight run this long, in something that is no glyph, is a border
_TILE = 32


@dataclass(frozen=True, slots=True)
class Ink:
    edges: Grey  # 1 where a pixel differs from the one above or left of it
    glyphs: list[Span]
    scraps: list[Span]  # what touched a border: part of a word, or just a rounded corner
    uneven: list[Box]  # photographs and the like, where glyphs cannot be told this way


def find_ink(grey: Grey) -> Ink:
    across, down = np.zeros_like(grey), np.zeros_like(grey)
    across[:, 1:] = cv2.absdiff(grey[:, 1:], grey[:, :-1])
    down[1:] = cv2.absdiff(grey[1:], grey[:-1])
    edges = cv2.threshold(cv2.max(across, down), _CONTRAST, 1, cv2.THRESH_BINARY)[1]
    uneven, rough = _uneven(across, edges)
    _, labels, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(edges, 8, cv2.CV_32S, cv2.CCL_BBDT)
    glyphs: list[Span] = []
    scraps: list[Span] = []
    for label, (x, y, width, height, count) in enumerate(stats[1:].tolist(), start=1):
        if count < 3 or (uneven and rough[(y + height // 2) // _TILE, (x + width // 2) // _TILE] and height < _TILE):
            continue
        if (width <= 4 and height > 48) or (height <= 3 and width > 40):
            continue
        if height >= 17 and width >= 17:
            area = np.s_[y : y + height, x : x + width]
            own = labels[area] == label
            if height > _TALLEST_GLYPH or _is_border(own):
                scraps += _beside_rules(own.view(np.uint8), across[area], down[area], x, y)
                continue
        glyphs.append((x, y, x + width, y + height))
    return Ink(edges, glyphs, scraps, uneven)


def _is_border(own: Grey) -> bool:
    """Whether a shape is the outline of something, such as a button or a table, rather than letters."""
    height, width = own.shape
    inside = np.count_nonzero(own[height // 4 : -height // 4, width // 6 : -width // 6]) / (height * width / 3)
    if inside > 0.2:
        return False
    top, bottom = (np.count_nonzero(band.any(axis=0)) / width for band in (own[:2], own[-2:]))
    if width >= 1.5 * height:
        return bool(max(top, bottom) > 0.7 or inside < (0.04 if height < 30 else 0.1))
    left, right = (np.count_nonzero(band.any(axis=1)) / height for band in (own[:, :2], own[:, -2:]))
    # A bold O is as hollow as a small button, but not as square: in its corners, or in its proportions.
    reach = max(2, min(height, width) // 8)
    corners = own[:reach, :reach], own[:reach, -reach:], own[-reach:, :reach], own[-reach:, -reach:]
    return bool(min(top, bottom, left, right) > 0.66) and (width >= 0.9 * height or all(map(np.any, corners)))


def _beside_rules(own: Grey, across: Grey, down: Grey, x: int, y: int) -> list[Span]:
    """What is left of an outline without its straight lines. Along those, unlike in a word, nothing changes."""
    rules: Grey = np.zeros_like(own)
    for along, shape in ((across, (1, _RULE)), (down, (_RULE, 1))):
        even: Grey = own * (along <= _CONTRAST)
        rules = cv2.bitwise_or(rules, cv2.morphologyEx(even, cv2.MORPH_OPEN, np.ones(shape, np.uint8)))
    rest = own - rules
    if cv2.countNonZero(rest) < 40:
        return []
    spans = map(cv2.boundingRect, cv2.findContours(rest, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    height, width = own.shape
    return [
        (x + a, y + b, x + a + w, y + b + h)
        for a, b, w, h in spans
        if 6 <= h <= 48 and w >= 4 and (w > 1.5 * h or (a > 1 and a + w < width - 1 and h < 0.7 * height))
    ]


def _uneven(across: Grey, edges: Grey) -> tuple[list[Box], Grey]:
    """The areas, and their tiles, where hardly a pixel equals its neighbour and something might be written."""
    height, width = edges.shape

    def share(mask: Grey) -> Grey:
        whole = cv2.copyMakeBorder(mask, 0, -height % _TILE, 0, -width % _TILE, cv2.BORDER_CONSTANT, value=0)
        return np.asarray(cv2.resize(whole, None, fx=1 / _TILE, fy=1 / _TILE, interpolation=cv2.INTER_AREA) / 255)

    grain = cv2.inRange(across, np.array(2), np.array(255))
    rough = ((share(grain) > 0.62) & (share(edges * 255) > 0.04)).astype(np.uint8)
    stats = cv2.connectedComponentsWithStats(cv2.dilate(rough, np.ones((3, 3), np.uint8)))[2][1:]
    boxes, kept = [], np.zeros_like(rough)
    for x, y, w, h, _ in stats.tolist():
        if rough[y : y + h, x : x + w].sum() >= 4:  # fewer are an icon
            boxes.append(Box(x * _TILE, y * _TILE, min(width, (x + w) * _TILE), min(height, (y + h) * _TILE)))
            kept[y : y + h, x : x + w] = rough[y : y + h, x : x + w]
    return boxes, kept
