"""The keyboard's map and state through the XKB extension, which python-xlib lacks.

The core protocol's view mixes groups and levels up, so it cannot say what a key would type.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from Xlib import X
from Xlib.protocol import rq

from assistant.desktop.linux import keysyms
from assistant.desktop.x11.connection import Connection

CORE_KEYBOARD = 0x100
# The server always makes this device fifth. Its map is the one that synthetic keys are read by, and a desktop that
# sets the layout for each real keyboard leaves it different from theirs.
XTEST_KEYBOARD = 5
_LAST_TYPING_KEY = 135  # past it lie media keys, some of which carry a character that applications ignore


@dataclass(frozen=True, slots=True)
class KeyboardState:
    pressed: int  # modifiers, as masks
    latched: int
    locked: int
    group: int


@dataclass(frozen=True, slots=True)
class Stroke:
    code: int
    modifiers: tuple[int, ...] = ()  # the keys to hold around it


@dataclass(frozen=True, slots=True)
class _Group:
    mask: int
    levels: dict[int, int]
    keysyms: tuple[int, ...]


class Keymap:
    def __init__(self, keys: dict[int, list[_Group]], masks: dict[int, int]) -> None:
        self._keys = keys
        self._strokes: dict[int, dict[int, Stroke]] = {}
        self.masks = masks  # the modifier that each modifier key sets
        self.spare = [code for code, groups in keys.items() if not groups and code not in masks]

    def keysym(self, code: int, modifiers: int, group: int) -> int:
        if not (groups := self._keys.get(code)):
            return X.NoSymbol  # type: ignore[no-any-return]
        found = groups[group % len(groups)]
        level = found.levels.get(modifiers & found.mask, 0)
        return found.keysyms[level] if level < len(found.keysyms) else 0

    def codes(self, key: str) -> list[int]:
        """Every key of that name, such as both Enter keys."""
        wanted = keysyms.name(keysyms.of_key(key))
        bare = {code: [self.keysym(code, 0, group) for group in range(4)] for code in self._keys}
        # Keypad keys other than Enter turn into digits under Num Lock.
        return [
            code
            for code, found in bare.items()
            if any(keysyms.name(each) == wanted and not 0xFF95 <= each <= 0xFF9F for each in found)
        ]

    def strokes(self, group: int) -> dict[int, Stroke]:
        """The simplest way to each symbol with no lock on."""
        if group not in self._strokes:
            found: dict[int, Stroke] = {}
            modifier = {self.keysym(code, 0, group): code for code in sorted(self.masks, reverse=True)}
            shift, third = modifier.get(keysyms.NAMED["shift"]), modifier.get(keysyms.LEVEL_THREE)
            for held in ((), (shift,), (third,), (third, shift)):
                codes = tuple(code for code in held if code)
                mask = sum({self.masks[code] for code in codes})
                for code in self._keys:
                    keysym = keysyms.canonical(self.keysym(code, mask, group))
                    if code <= _LAST_TYPING_KEY or not keysyms.text(keysym):
                        found.setdefault(keysym, Stroke(code, codes))
            self._strokes[group] = found
        return self._strokes[group]


class _Bytes(rq.ValueField):  # type: ignore[misc]
    structcode = None

    def pack_value(self, value: bytes) -> tuple[bytes, int, None]:
        return value, len(value), None

    def parse_binary_value(self, data: bytes, *_: object) -> tuple[bytes, bytes]:
        return bytes(data), b""


class _Command(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(rq.Card8("opcode"), rq.Card8("minor"), rq.RequestLength(), _Bytes("body"))


class _Query(rq.ReplyRequest):  # type: ignore[misc]
    _request = _Command._request
    _reply = rq.Struct(rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), _Bytes("body"))


class Xkb:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._opcode = connection.require("XKEYBOARD", "typing")
        self._send(_Query, 0, struct.pack("=HH", 1, 0))  # UseExtension

    def state(self) -> KeyboardState:
        reply = self._send(_Query, 4, struct.pack("=H2x", CORE_KEYBOARD))  # GetState
        return KeyboardState(*reply.body[1:5])

    def keymap(self, device: int) -> Keymap:
        types_symbols_and_modifiers = 0b111
        reply = self._send(_Query, 8, struct.pack("=HH20x", device, types_symbols_and_modifiers))  # GetMap
        return _parse_map(reply.body)

    def lock(self, modifiers: int) -> None:
        """Lock just these, and drop what sticky keys have latched."""
        self._send(_Command, 5, struct.pack("=HBB2xB5x", CORE_KEYBOARD, 0xFF, modifiers, 0xFF))  # LatchLockState

    def hide_repeats(self) -> None:
        """Have auto-repeat send this connection no release until the key really comes up."""
        self._send(_Query, 21, struct.pack("=H2xII12x", CORE_KEYBOARD, 1, 1))  # PerClientFlags

    def _send(self, kind: Any, minor: int, body: bytes) -> Any:
        with self._connection as display:
            return kind(display=display.display, opcode=self._opcode, minor=minor, body=body)


@lru_cache(maxsize=4)
def _parse_map(data: bytes) -> Keymap:
    type_count, first_key, key_count, modifier_count = data[7], data[9], data[12], data[25]
    at = 32
    types: list[tuple[int, dict[int, int]]] = []
    for _ in range(type_count):
        mask, entry_count, preserves = struct.unpack_from("=B4xBBx", data, at)
        entries = struct.iter_unpack("=BBB5x", data[at + 8 : at + 8 + 8 * entry_count])
        types.append((mask, {modifiers: level for active, modifiers, level in reversed(list(entries)) if active}))
        at += 8 + (12 if preserves else 8) * entry_count
    keys = {}
    for code in range(first_key, first_key + key_count):
        *kinds, groups, width, count = struct.unpack_from("=6BH", data, at)
        symbols = struct.unpack_from(f"={count}I", data, at + 8)
        keys[code] = [
            _Group(types[kind][0], types[kind][1], symbols[group * width : (group + 1) * width])
            for group, kind in enumerate(kinds[: groups & 0x0F if any(symbols) else 0])
        ]
        at += 8 + 4 * count
    return Keymap(keys, dict(struct.iter_unpack("=BB", data[at : at + 2 * modifier_count])))
