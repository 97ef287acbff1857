"""Scrolling."""

from __future__ import annotations

from typing import Literal

from assistant.commands.turn import Turn, repeats
from assistant.core.actions import Direction, Scroll, ScrollTo
from assistant.core.targets import Target

_AMOUNTS: dict[str, int | Literal["page", "end", "until stopped"]] = {
    "little": 2,
    "some": 5,
    "lot": 15,
    "page": "page",
    "end": "end",
    "until stopped": "until stopped",
}


def scroll(
    turn: Turn,
    direction: str,
    amount: str = "some",
    times: int = 1,
    notches: int | None = None,
    pages: int | None = None,
    target: Target | None = None,
) -> None:
    turn.memory.scrolled = Direction(direction)
    distance = _AMOUNTS[amount if pages is None else "page"] if notches is None else len(repeats(notches))
    for _ in repeats(times if pages is None else pages):
        turn.do(Scroll(Direction(direction), distance, target))


def scroll_on(turn: Turn, amount: str = "some") -> None:
    scroll(turn, turn.memory.scrolled or Direction.DOWN, amount)


def scroll_to(turn: Turn, target: Target, direction: str = "down") -> None:
    turn.do(ScrollTo(target, Direction(direction)))
    turn.subject = target
