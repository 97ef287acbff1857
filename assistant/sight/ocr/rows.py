"""Gathering glyphs into rows of text, and setting icons apart."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import median, median_low

import numpy as np

from assistant.core.geometry import Box
from assistant.sight.layout import distance
from assistant.sight.ocr.ink import Ink, Span

_SMALL = 6  # lower than this is a dot, a dash or an accent


@dataclass(frozen=True, slots=True)
class Row:
    box: Box
    chunks: tuple[Box, ...]  # runs of glyphs between gaps: words, more or less
    baseline: int

    @classmethod
    def of(cls, box: Box) -> Row:
        return cls(box, (box,), box.bottom)


@dataclass(slots=True)
class _Gathering:
    top: int
    right: int
    bottom: int
    glyphs: list[Span] = field(default_factory=list)


def find_rows(ink: Ink) -> tuple[list[Row], list[Box]]:
    """The rows, and the lone shapes, each of which is an icon or a single character."""
    scraps = set(ink.scraps)
    groups = [part for group in _gather([*ink.glyphs, *scraps]) for part in _split_stacked(group, ink)]
    groups = [group for group in groups if not scraps.issuperset(group) or _is_wordlike(_bounds(group))]
    strays = _attach([glyph for glyph in ink.glyphs if glyph[3] - glyph[1] < _SMALL], groups, ink)
    rows: list[Row] = []
    lone = _stacked_marks(strays)
    for group in groups:
        for row in _split(group, ink, lone, scraps):
            if len(row.chunks) == 1 and row.box.width < 1.25 * row.box.height:
                lone.append(row.box)
            else:
                rows.append(row)
    return rows, lone


def _gather(glyphs: list[Span]) -> list[list[Span]]:
    """One sweep from left to right; a glyph joins the row that last passed through its height."""
    rows: list[_Gathering] = []
    last: dict[int, _Gathering] = {}
    for glyph in sorted(glyphs):
        left, top, right, bottom = glyph
        height = bottom - top
        if height < _SMALL:  # it joins no row yet, but carries one over the wide gap after a full stop
            row = last.get(top) or last.get(bottom)
            if row and max(left - row.right, right - left) <= row.bottom - row.top:
                row.right = max(row.right, right)
            continue
        for y in (top + height // 2, top + 1, bottom - 2):
            if (row := last.get(y)) is None:
                continue
            tall = row.bottom - row.top
            shared = min(bottom, row.bottom) - max(top, row.top)
            gap = left - row.right
            inside = gap < 2 and height < tall and (len(row.glyphs) > 1 or tall <= 48)
            alike = inside or (height <= 2.4 * tall and tall <= 2.6 * height)
            comma = height < tall / 2 and gap < tall / 3 and shared >= height / 4 and len(row.glyphs) > 1
            sign = gap < height / 3 and shared == tall < height / 2 and row.right - row.glyphs[0][0] < 0.8 * height
            if comma or sign or (alike and gap <= 1.25 * max(tall, height) and shared >= 0.5 * min(tall, height)):
                row.top, row.right, row.bottom = min(row.top, top), max(row.right, right), max(row.bottom, bottom)
                break
        else:
            rows.append(row := _Gathering(top, right, bottom))
        row.glyphs.append(glyph)
        last.update(dict.fromkeys(range(top, bottom), row))
    return [row.glyphs for row in rows]


def _split_stacked(group: list[Span], ink: Ink) -> list[list[Span]]:
    """Where a tail touches the line below, or an icon stands beside two lines, they were gathered as one."""
    box = _bounds(group)
    usual = median(bottom - top for _, top, _, bottom in group)
    if len(group) < 3 or box.height < 1.75 * usual + 2 or box.height < 2 * _SMALL + 4:
        return [group]
    cover = np.zeros(box.height + 1, np.int32)
    for left, top, right, bottom in group:
        cover[top - box.top : bottom - box.top] += right - left
    above, below = np.maximum.accumulate(cover), np.maximum.accumulate(cover[::-1])[::-1]
    depth = (cover / np.maximum(1, np.minimum(above, below)))[_SMALL : box.height - _SMALL]
    cut = _SMALL + int(np.argmin(depth + ink.edges[box.slices].mean(axis=1)[_SMALL:-_SMALL] / 10))
    if depth[cut - _SMALL] > (0.45 if box.height < 2.5 * usual else 0.7):
        return [group]
    cut += box.top
    upper = [(a, b, c, min(d, cut)) for a, b, c, d in group if cut - b >= _SMALL]
    lower = [(a, max(b, cut), c, d) for a, b, c, d in group if d - cut >= _SMALL]
    return [part for half in (upper, lower) for row in _gather(half) for part in _split_stacked(row, ink)]


def _attach(marks: list[Span], groups: list[list[Span]], ink: Ink) -> list[Span]:
    """Add each dot, dash and accent to its row, and give those that have none."""
    owner = np.zeros(ink.edges.shape, np.uint16)
    boxes = [_bounds(group) for group in groups[: np.iinfo(np.uint16).max]]
    for margin in (0.3, 0.0):  # a row's own height comes before a neighbour's margin
        for number, box in enumerate(boxes, start=1):
            rise = round(box.height * margin)
            owner[Box(box.left - box.height, box.top - rise, box.right + box.height, box.bottom + rise).slices] = number
    strays = []
    for mark in marks:
        left, top, right, bottom = mark
        number = int(owner[(top + bottom) // 2, (left + right) // 2])
        if number and right - left <= 1.5 * boxes[number - 1].height:
            groups[number - 1].append(mark)
        elif not number:
            strays.append(mark)
    return strays


def _stacked_marks(strays: list[Span]) -> list[Box]:
    """Signs made of dashes alone: minus, equals, a menu's three bars."""
    signs: list[Box] = []
    for mark in sorted(mark for mark in strays if 5 <= mark[2] - mark[0] <= 40):
        box = Box(*mark)
        if signs and box.grown(box.width // 2).intersection(signs[-1]).area:
            box = box.union(signs.pop())
        signs.append(box)
    return signs


def _split(group: list[Span], ink: Ink, lone: list[Box], scraps: set[Span]) -> Iterator[Row]:
    """Apart at borders, and at icons too large for their row, which go to `lone`."""
    letters = [glyph for glyph in group if glyph[3] - glyph[1] >= _SMALL - 1]
    size = median(bottom - top for _, top, _, bottom in letters)
    chunks = _chunks(group, gap=max(3, round(size / 3.5)))
    words = [chunk for chunk in chunks if _is_wordlike(chunk)]
    in_words = [glyph for glyph in letters if any(word.left <= glyph[0] < word.right for word in words[:4])] or letters
    top, baseline = min(glyph[1] for glyph in in_words), median_low(glyph[3] for glyph in in_words)
    only_icons = not words and all(chunk.width >= 0.6 * chunk.height >= 8 for chunk in chunks)
    runs: list[list[Box]] = [[]]
    for chunk in chunks:
        narrow = not _is_wordlike(chunk)
        apart = narrow and all(other is chunk or distance(other, chunk) >= 4 for other in chunks)
        sticks_out = narrow and chunk.top < top - 1 and chunk.bottom > baseline + 1
        if (narrow and chunk.edges in scraps and chunk in (chunks[0], chunks[-1])) or (sticks_out and chunk.width <= 3):
            runs.append([])  # a rounded corner, a caret or a divider
        elif only_icons or (sticks_out and apart and chunk.width >= 0.6 * chunk.height >= 0.9 * (baseline - top)):
            lone.append(chunk)
            runs.append([])
        elif runs[-1] and _has_rule(ink, Box(runs[-1][-1].right, top - 1, chunk.left, baseline + 1)):
            runs.append([chunk])
        else:
            runs[-1].append(chunk)
    return (Row(_bounds([chunk.edges for chunk in run]), tuple(run), baseline) for run in runs if run)


def _has_rule(ink: Ink, gap: Box) -> bool:
    return gap.width > 2 and bool(ink.edges[gap.slices].all(axis=0).any())


def _chunks(group: list[Span], gap: int) -> list[Box]:
    spans: list[list[int]] = []
    for left, top, right, bottom in sorted(group):
        if spans and left - spans[-1][2] < gap:
            span = spans[-1]
            span[1:] = min(span[1], top), max(span[2], right), max(span[3], bottom)
        else:
            spans.append([left, top, right, bottom])
    return [Box(*span) for span in spans]


def _is_wordlike(box: Box) -> bool:
    return box.height >= _SMALL and box.width > 1.45 * box.height


def _bounds(spans: list[Span]) -> Box:
    lefts, tops, rights, bottoms = zip(*spans, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
