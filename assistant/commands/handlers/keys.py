"""Keys, shortcuts and repeats."""

from __future__ import annotations

import sys
from dataclasses import replace

from assistant.commands.chords import Chord
from assistant.commands.turn import Turn, repeats
from assistant.commands.words import Text
from assistant.core.actions import Click, Hold, Press, Type
from assistant.core.errors import ActionFailed
from assistant.core.objectives import Done
from assistant.core.targets import Target
from assistant.core.windows import Purpose


def press(turn: Turn, keys: tuple[Chord, ...], times: int = 1, target: Target | None = None) -> None:
    count = len(repeats(times))
    if target:
        turn.do(Click(target))
    for chord in keys[:-1]:
        turn.do(Press(chord), named=True)
    turn.do(Press(keys[-1], count), named=True)


def hold(turn: Turn, keys: tuple[Chord, ...]) -> None:
    for key in (key for chord in keys for key in chord):
        turn.do(Hold(key), named=True)
        turn.memory.held.add(key)


def release(turn: Turn, keys: tuple[Chord, ...] = ()) -> Done | None:
    names = [key for chord in keys for key in chord] or sorted(turn.memory.held)
    for key in names:
        turn.do(Hold(key, down=False))
        turn.memory.held.discard(key)
    return None if names else Done("No key is held.")


def shortcut(
    turn: Turn,
    keys: str,
    terminal: str = "",
    browser: str = "",
    mac: str = "",
    times: int = 1,
    target: Target | None = None,
) -> None:
    count = len(repeats(times))
    if target:
        turn.do(Click(target))
    special = (
        mac if sys.platform == "darwin" else {Purpose.TERMINAL: terminal, Purpose.BROWSER: browser}.get(turn.purpose)
    )
    for chord in (special or keys).split():
        turn.press(chord, count)


def redo(turn: Turn, times: int = 1) -> None:
    """Applications are split between two shortcuts, and ignore the other."""
    count = len(repeats(times))
    if turn.press("primary+shift+z", count).changed is False:
        turn.press("primary+y", count)


def find(turn: Turn, text: Text) -> None:
    if turn.purpose is Purpose.TERMINAL:
        raise ActionFailed('In a terminal, say "run find ..." for the command, or "find" alone to search its text.')
    turn.press("primary+f")
    turn.do(Type(turn.written(text)))


def again(turn: Turn, times: int = 1) -> Done:
    command = turn.memory.last_command
    if command is None:
        raise ActionFailed("There is no command to repeat. Say the command itself.")
    repeat = replace(turn, own_words=False)
    return [turn.perform(repeat, command) for _ in repeats(times)][-1]
