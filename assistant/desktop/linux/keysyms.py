"""Between key symbols, which X11 and Wayland share, and characters and the names of `core.keys`."""

from __future__ import annotations

import ctypes
from functools import cache

from assistant.core.errors import ActionFailed, Unavailable
from assistant.core.keys import key_name
from assistant.desktop.strokes import strokes

_UNICODE = 0x01000000

NAMED = {
    "shift": 0xFFE1,
    "ctrl": 0xFFE3,
    "primary": 0xFFE3,
    "alt": 0xFFE9,
    "super": 0xFFEB,
    "enter": 0xFF0D,
    "tab": 0xFF09,
    "escape": 0xFF1B,
    "space": 0x20,
    "backspace": 0xFF08,
    "delete": 0xFFFF,
    "home": 0xFF50,
    "left": 0xFF51,
    "up": 0xFF52,
    "right": 0xFF53,
    "down": 0xFF54,
    "end": 0xFF57,
    "pageup": 0xFF55,
    "pagedown": 0xFF56,
    "insert": 0xFF63,
    "menu": 0xFF67,
    "printscreen": 0xFF61,
    "capslock": 0xFFE5,
    "numlock": 0xFF7F,
    "scrolllock": 0xFF14,
    "pause": 0xFF13,
    "volumedown": 0x1008FF11,
    "mute": 0x1008FF12,
    "volumeup": 0x1008FF13,
    "playpause": 0x1008FF14,
    **{f"f{number}": 0xFFBD + number for number in range(1, 25)},
}
LEVEL_THREE = 0xFE03  # AltGr
_NAMES = {
    **{keysym: name for name, keysym in NAMED.items() if name != "primary"},
    0xFFE2: "shift",
    0xFFE4: "ctrl",
    0xFFEA: "alt",
    0xFFEC: "super",
    0xFFE7: "alt",
    0xFFE8: "alt",
    0xFE20: "tab",
    0xFF8D: "enter",
    0xFF9E: "insert",
    0xFF9F: "delete",
    **dict(enumerate(("home", "left", "up", "right", "down", "pageup", "pagedown", "end"), start=0xFF95)),
}


@cache
def library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libxkbcommon.so.0")
    except OSError:
        raise Unavailable("The keyboard needs libxkbcommon. Run: sudo apt install libxkbcommon0") from None


def of_character(character: str) -> int:
    code = ord(character)
    return code if code < 0x100 else _UNICODE + code


def of_key(key: str) -> int:
    if key not in NAMED and (len(key) != 1 or not key.isprintable()):
        raise ActionFailed(f'There is no key called "{key}". Name one such as enter, tab or f5.')
    return NAMED.get(key) or of_character(key)


def of_text(text: str) -> list[int]:
    return [NAMED.get(stroke) or of_character(stroke) for stroke in strokes(text)]


@cache
def text(keysym: int) -> str:
    code = library().xkb_keysym_to_utf32(keysym)
    return chr(code) if code >= 0x20 and code != 0x7F else ""


def canonical(keysym: int) -> int:
    """One value for a character, which layouts may give by an older symbol of its own. The keypad stays apart."""
    is_keypad = 0xFF80 <= keysym <= 0xFFBD
    return of_character(text(keysym)) if text(keysym) and not is_keypad else keysym


def name(keysym: int) -> str | None:
    return _NAMES.get(keysym) or (key_name(text(keysym)) if text(keysym) else None)
