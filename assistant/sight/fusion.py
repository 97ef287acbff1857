"""One list of elements from a window's controls and what was read in its pixels. Either may be empty."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rapidfuzz import fuzz

from assistant.core.geometry import Box
from assistant.core.screen import Element, Role, Source, State, Word
from assistant.core.text import fold
from assistant.sight.layout import overlap, same_row, with_labels

if TYPE_CHECKING:
    from assistant.sight.ocr.reader import Reading

_HOLD_TEXT = (Role.FIELD, Role.TERMINAL)
_CONTENT = frozenset({State.EDITABLE})
_ARROWS = " ∨▼▾⌄˅✓√"
_GUESS = 0.9  # the confidence of a control that was told by its outline


def fuse(controls: Sequence[Element], reading: Reading) -> list[Element]:
    """Words that spell a control's name go into its `words`; the rest become elements of their own."""
    absorbed: dict[int, list[Word]] = {}
    texts: list[Element] = []
    for line in reading.lines:
        around = sorted((c for c in controls if overlap(c.box, line.box) > 0), key=lambda control: control.box.area)
        runs: list[list[Word]] = [[]]
        for word in line.words:
            holders = [control for control in around if control.box.contains(word.box.center)]
            if owner := next((control for control in holders if _spells(word, control, len(line.words))), None):
                absorbed.setdefault(id(owner), []).append(word)
                runs.append([])
            else:
                runs[-1].append(word)
        texts += (_text(run, line.confidence, around) for run in runs if run)
    named = [_with_words(control, absorbed.get(id(control), ())) for control in controls]
    # A page that publishes its tree leaves out no control, so there an outline is only decoration.
    published = sum("page" in control.groups for control in controls) > 2
    return with_labels([*named, *(texts if published else _outlined(reading, texts, controls))])


def shapes(reading: Reading, elements: Sequence[Element]) -> Iterator[Element]:
    """Proposals for the things without text that nothing else accounts for."""
    known = [e.box for e in elements if e.role not in _HOLD_TEXT and (e.source is not Source.OCR or len(e.text) > 1)]
    for box in reading.shapes:
        compact = min(box.width, box.height) >= 8 and max(box.width, box.height) <= min(200, 3 * box.height)
        if compact and not any(other.contains(box.center) for other in known):
            yield Element("", Role.ICON, box, 0.5, Source.PIXELS)


def _spells(word: Word, control: Element, neighbours: int) -> bool:
    if control.role is Role.PASSWORD:
        return True  # even a revealed password is not read
    if control.role in _HOLD_TEXT:
        return False
    name, seen = fold(f"{control.text} {control.value}"), fold(word.text)
    if len(seen) == 1 and neighbours == 1 and control.role not in (Role.TEXT, Role.CELL) and control.text:
        return True  # its icon
    return seen in name or (len(seen) > 2 and fuzz.partial_ratio(seen, name) >= 75) or not name


def _with_words(control: Element, words: Sequence[Word]) -> Element:
    if not words or control.role is Role.PASSWORD:
        return control
    seen = " ".join(word.text for word in words)
    takes_name = not control.text and len(seen) > 1 and control.role not in (Role.DROPDOWN, Role.SLIDER)
    return replace(control, words=tuple(words), text=seen if takes_name else control.text)


def _text(words: Sequence[Word], confidence: float, around: Sequence[Element]) -> Element:
    box = words[0].box.union(words[-1].box)
    holder = next((control for control in around if control.box.contains(box.center)), None)
    states = _CONTENT if holder and holder.role in _HOLD_TEXT else frozenset()
    text = " ".join(word.text for word in words)
    groups = holder.groups if holder else ()
    return Element(text, Role.TEXT, box, confidence, Source.OCR, states, words=tuple(words), groups=groups)


def _outlined(reading: Reading, texts: list[Element], controls: Sequence[Element]) -> list[Element]:
    """The texts, and the buttons, fields and checkboxes that outlines show where accessibility knows of none."""
    found: list[Element] = []
    used: set[int] = set()
    for outline in sorted(reading.frames, key=lambda frame: frame.box.area):
        frame = outline.box
        if frame.height < 12 or any(overlap(frame, other.box) > 0.5 for other in (*controls, *found)):
            continue
        inside = [text for text in texts if frame.contains(text.box.center)]
        words = [text for text in inside if len(text.text) > 1] or inside
        if outline.arrow and len(words) <= 2:
            shown = words[0].text.rstrip(_ARROWS) if words else ""
            found.append(Element("", Role.DROPDOWN, frame, _GUESS, Source.PIXELS, value=shown))
        elif len(words) == 1 and _is_centred(words[0].box, frame):
            found.append(replace(words[0], role=Role.BUTTON, box=frame))
            used.add(id(words[0]))
        elif _is_field(frame, words):
            value = words[0].text if words else ""
            found.append(Element("", Role.FIELD, frame, _GUESS, Source.PIXELS, _CONTENT, value))
    rest = [text for text in texts if id(text) not in used]
    boxes = [box for box in (*reading.shapes, *(frame.box for frame in reading.frames)) if _is_tick_box(box, rest)]
    for box in boxes:
        if not any(overlap(box, other.box) > 0.5 for other in (*controls, *found)):
            found.append(Element("", Role.CHECKBOX, box, _GUESS, Source.PIXELS))
            rest = [text for text in rest if not (len(text.text) == 1 and box.contains(text.box.center))]
    return rest + found


def _is_centred(text: Box, frame: Box) -> bool:
    left, right = text.left - frame.left, frame.right - text.right
    level = abs(text.center.y - frame.center.y) <= max(3, frame.height / 6)
    return level and min(left, right) >= 0 and abs(left - right) <= max(4, frame.width / 12) and frame.height <= 160


def _is_field(frame: Box, texts: Sequence[Element]) -> bool:
    if frame.width < max(30, 1.6 * frame.height):
        return False
    if not texts:
        return True
    first = texts[0].box
    return len(texts) == 1 and frame.height <= 3.6 * first.height and first.left - frame.left <= 1.5 * frame.height


def _is_tick_box(box: Box, texts: Sequence[Element]) -> bool:
    return (
        9 <= box.height <= 48
        and abs(box.width - box.height) <= 2
        and any(
            len(text.text) > 1
            and 0 <= text.box.left - box.right <= 1.3 * box.height
            and same_row(box, text.box)
            and box.height <= 2.2 * text.box.height
            for text in texts
        )
    )
