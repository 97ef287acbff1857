"""From a row's letters to words with boxes, and to lines: a menu bar is one row, but a line for each menu."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from assistant.core.geometry import Box
from assistant.core.screen import Word
from assistant.sight.layout import distance
from assistant.sight.ocr.models import Letter
from assistant.sight.ocr.rows import Row

_LEGIBLE = 0.6
_LEGIBLE_ALONE = 0.75  # icons pass for single characters
_DESCENDING = "gjpqyJQ@$§&"
_NARROW = ".,;()[]\"'"
_APART = 1.6  # a gap of this many letters' widths is more than a space


@dataclass(frozen=True, slots=True)
class Line:
    words: tuple[Word, ...]
    confidence: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def box(self) -> Box:
        return self.words[0].box.union(self.words[-1].box)

    def moved(self, dx: int, dy: int) -> Line:
        return Line(tuple(Word(word.text, word.box.moved(dx, dy)) for word in self.words), self.confidence)


@dataclass(slots=True)
class _Spelling:
    left: int
    right: int
    letters: list[Letter]
    gap: int  # before it


def lines_of(row: Row, letters: Sequence[Sequence[Letter]]) -> tuple[list[Line], list[Box]]:
    """The lines, and the chunks that turned out to be icons."""
    icons = [chunk for index, chunk in enumerate(row.chunks) if _is_icon(row, index, letters[index])]
    written = [(chunk, spelled) for chunk, spelled in zip(row.chunks, letters, strict=True) if chunk not in icons]
    count = sum(letter.text != " " for _, spelled in written for letter in spelled)
    if not count:
        return [], list(row.chunks)
    apart = max(_APART * sum(chunk.width for chunk, _ in written) / count, 0.6 * row.box.height)
    groups: list[list[_Spelling]] = []
    for word in _words(row, written, apart):
        # In fixed-width type a narrow mark leaves most of its cell to the gap.
        narrow = groups and (groups[-1][-1].letters[-1].text in _NARROW or word.letters[0].text in _NARROW)
        if not groups or word.gap > apart * (1.35 if narrow else 1):
            groups.append([])
        groups[-1].append(word)
    lines = []
    for group in groups:
        marks = [letter.confidence for word in group for letter in word.letters]
        if fmean(marks) >= (_LEGIBLE if len(marks) > 1 else _LEGIBLE_ALONE):
            words = (Word("".join(c.text for c in w.letters), _box(row, w.left, w.right)) for w in group)
            lines.append(Line(tuple(words), round(fmean(marks), 3)))
    read = [line.box for line in lines]
    return lines, [chunk for chunk in row.chunks if not any(box.contains(chunk.center) for box in read)]


def _is_icon(row: Row, index: int, letters: Sequence[Letter]) -> bool:
    """A square thing on its own in a row of text, such as a checkbox, that was read as nothing or as something odd."""
    chunk, marks = row.chunks[index], [letter for letter in letters if letter.text != " "]
    others = (*row.chunks[max(0, index - 1) : index], *row.chunks[index + 1 : index + 2])
    if not marks and chunk.height >= 8 and all(distance(chunk, other) > row.box.height / 3 for other in others):
        return True
    square = 0.7 <= chunk.width / chunk.height <= 1.4 and chunk.height >= max(8, 0.65 * row.box.height)
    if len(marks) > 1 or not square or not others or any(distance(chunk, other) < 3 for other in others):
        return False
    if not marks or marks[0].confidence < _LEGIBLE_ALONE or unicodedata.category(marks[0].text[0]) == "So":
        return True
    return chunk.bottom > row.baseline + 1 and marks[0].text not in _DESCENDING


def _words(row: Row, written: Sequence[tuple[Box, Sequence[Letter]]], apart: float) -> list[_Spelling]:
    words: list[_Spelling] = []
    ended, edge = True, row.box.left
    for chunk, spelled in written:
        gap, edge = chunk.left - edge, chunk.right
        ended = ended or gap > apart
        start = chunk.left
        for letter in spelled:
            if letter.text == " ":
                ended = True
                if letter is not spelled[-1] and words:
                    start = words[-1].right = max(words[-1].left + 1, min(chunk.right - 1, chunk.left + int(letter.x)))
                continue
            if ended:
                words.append(_Spelling(start, chunk.right, [], gap if start == chunk.left else 0))
            words[-1].letters.append(letter)
            words[-1].right, ended = chunk.right, False
    return words


def _box(row: Row, left: int, right: int) -> Box:
    return Box(left, row.box.top, right, row.box.bottom)
