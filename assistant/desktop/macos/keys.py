"""Key names and the key codes of macOS, which stand for places on the keyboard."""

from __future__ import annotations

import sys

assert sys.platform == "darwin"

import Quartz

_FUNCTION_KEYS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90)
_CODES = {
    "super": 55,
    "shift": 56,
    "capslock": 57,
    "alt": 58,
    "ctrl": 59,
    "enter": 36,
    "tab": 48,
    "space": 49,
    "backspace": 51,
    "escape": 53,
    "delete": 117,
    "left": 123,
    "right": 124,
    "down": 125,
    "up": 126,
    "home": 115,
    "end": 119,
    "pageup": 116,
    "pagedown": 121,
    **{f"f{number}": code for number, code in enumerate(_FUNCTION_KEYS, 1)},
}
# Command is reported as `primary`, so that a recorded shortcut means the same on every platform.
_NAMES = {code: name for name, code in _CODES.items()} | {54: "primary", 55: "primary"}
_NAMES |= {60: "shift", 61: "alt", 62: "ctrl", 76: "enter"}
# Media keys have no key codes but events of their own; here they count from this number.
MEDIA = 0x1000
_CODES |= {"primary": 55, "volumeup": MEDIA, "volumedown": MEDIA + 1, "mute": MEDIA + 7, "playpause": MEDIA + 16}

FLAGS = {
    "primary": Quartz.kCGEventFlagMaskCommand,
    "shift": Quartz.kCGEventFlagMaskShift,
    "alt": Quartz.kCGEventFlagMaskAlternate,
    "ctrl": Quartz.kCGEventFlagMaskControl,
}
# The character keys of a US keyboard, by code. Shortcuts go by these places under a layout without Latin letters.
_US = "asdfhgzxcv\0bqweryt123465=97-80]ou[ip\0lj'k;\\,/nm.\0\0`"
_CHARACTER_KEYS = [code for code in range(len(_US)) if code not in _NAMES]


def codes(key: str) -> list[int]:
    if key in _CODES:
        return [_CODES[key]]
    for modifiers, flags in (([], 0), ([_CODES["shift"]], FLAGS["shift"])):
        for code in _CHARACTER_KEYS:
            if _character(code, flags) == key:
                return [*modifiers, code]
    return [_US.index(key)] if len(key) == 1 and key.isalnum() and key in _US else []


def name_of(code: int) -> str:
    return _NAMES.get(code) or _character(code, 0)


def flag_of(code: int) -> int:
    return int(FLAGS.get(_NAMES.get(code, ""), 0))


def text_of(event: object) -> str:
    text = str(Quartz.CGEventKeyboardGetUnicodeString(event, 32, None, None)[1])
    return text if text.isprintable() else ""


def _character(code: int, flags: int) -> str:
    """From an event that is never sent: the calls that read the layout itself crash off the main thread."""
    event = Quartz.CGEventCreateKeyboardEvent(None, code, True)
    Quartz.CGEventSetFlags(event, flags)
    return text_of(event)
