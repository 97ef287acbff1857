"""How things lie to each other on the screen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import hypot
from typing import TypeVar

from assistant.core.geometry import Box
from assistant.core.screen import Element, Role, Source, State

T = TypeVar("T")

_LABELS = (Role.TEXT, Role.HEADING, Role.CELL)
_LABEL_BEFORE = (Role.FIELD, Role.PASSWORD, Role.DROPDOWN, Role.SLIDER)
_LABEL_AFTER = (Role.CHECKBOX, Role.RADIO)
_LONGEST_LABEL = 80


def same_row(a: Box, b: Box) -> bool:
    return min(a.bottom, b.bottom) - max(a.top, b.top) >= 0.5 * min(a.height, b.height)


def same_column(a: Box, b: Box) -> bool:
    return min(a.right, b.right) > max(a.left, b.left)


def distance(a: Box, b: Box) -> float:
    """Between the nearest edges."""
    return hypot(max(0, a.left - b.right, b.left - a.right), max(0, a.top - b.bottom, b.top - a.bottom))


def overlap(a: Box, b: Box) -> float:
    """The share of the smaller box that lies in the other."""
    return a.intersection(b).area / max(1, min(a.area, b.area))


def in_reading_order(things: Iterable[T], box_of: Callable[[T], Box]) -> list[T]:
    """Rows from the top, each from the left. Something tall counts where it begins."""
    rows: list[list[tuple[int, T]]] = []
    limit = 0
    for box, thing in sorted(((box_of(thing), thing) for thing in things), key=lambda pair: pair[0].top):
        if not rows or box.top >= limit:
            rows.append([])
            limit = box.top + max(1, min(box.height, 40) * 6 // 10)
        rows[-1].append((box.left, thing))
    return [thing for row in rows for _, thing in sorted(row, key=lambda entry: entry[0])]


def with_labels(elements: Sequence[Element]) -> list[Element]:
    """Each unnamed input named after the text that a person would take for its label."""
    unnamed = [e for e in elements if not e.text and e.role in _LABEL_BEFORE + _LABEL_AFTER]
    if not unnamed:
        return list(elements)
    labels = [e for e in elements if e.role in _LABELS and _could_label(e)]
    controls = [e for e in elements if e.role in (*_LABEL_BEFORE, *_LABEL_AFTER, Role.BUTTON)]
    free = [label for label in labels if not any(_is_label_of(label, control) for control in controls)]
    names, cost = _pair(unnamed, free, controls, under=False)
    if all(control.source is Source.ACCESSIBILITY for control in unnamed):
        # A few forms put labels under their fields. Taken so, more fields have one, or they lie nearer.
        others, other_cost = _pair(unnamed, free, controls, under=True)
        nearer = other_cost / max(1, len(others)) <= cost / max(1, len(names)) + (
            0.15 if len(others) > len(names) else 0
        )
        names = others if len(others) >= max(2, len(names)) and nearer else names
    return [replace(e, text=names[id(e)]) if id(e) in names else e for e in elements]


def _pair(
    unnamed: Sequence[Element], labels: Sequence[Element], controls: Sequence[Element], *, under: bool
) -> tuple[dict[int, str], float]:
    """The label of each control, by `id`, and what that costs in all. A label serves the one that it suits best."""
    offers = sorted(
        (cost + (0.8 if label.role is Role.HEADING or len(label.text.split()) > 5 else 0), i, j)
        for i, control in enumerate(unnamed)
        for j, label in enumerate(labels)
        if (cost := _label_cost(control, label, controls, under)) is not None
    )
    names: dict[int, str] = {}
    taken, total = set(), 0.0
    for cost, i, j in offers:
        if id(unnamed[i]) not in names and j not in taken:
            names[id(unnamed[i])] = labels[j].text
            taken.add(j)
            total += cost
    return names, total


def _could_label(element: Element) -> bool:
    text = element.text
    return len(text) <= _LONGEST_LABEL and any(map(str.isalnum, text)) and State.EDITABLE not in element.states


def _is_label_of(label: Element, control: Element) -> bool:
    return control.text == label.text and distance(control.box, label.box) < 3 * label.box.height


def _label_cost(control: Element, label: Element, controls: Sequence[Element], under: bool) -> float | None:
    box, text = control.box, label.box
    unit = max(12, min(text.height, box.height))
    gap = distance(box, text) / unit
    if gap > 30 or control.window != label.window or control.groups[:1] != label.groups[:1]:
        return None
    if box.contains(text.center):
        floats = (
            label.source is Source.ACCESSIBILITY and control.role is Role.FIELD and text.height < box.height < 5 * unit
        )
        return 0.5 if floats and not control.value else None
    if same_row(box, text):
        before = text.center.x < box.left
        if not before and (control.role not in _LABEL_AFTER or gap > 2):
            return None
        between = Box(min(text.right, box.right), text.top, max(text.left, box.left), text.bottom)
        if any(other is not control and between.contains(other.box.center) for other in controls):
            return None
        return gap / 20 + (0.5 if before and control.role in _LABEL_AFTER else 0)
    stacked = (text.center.y >= box.bottom if under else text.center.y < box.top) and same_column(box, text)
    if not stacked or gap > 1.8 or control.role not in _LABEL_BEFORE or abs(text.left - box.left) > 4 * unit:
        return None
    return 0.6 + gap / 2 + (0.1 if under else 0)
