"""Key names and Windows' virtual keys, under the layout of the window in front."""

from __future__ import annotations

import sys

assert sys.platform == "win32"

from collections.abc import Collection

import win32api
import win32con
import win32gui
import win32process

from assistant.desktop.windows import system

_CODES = {
    "ctrl": win32con.VK_LCONTROL,
    "shift": win32con.VK_LSHIFT,
    "alt": win32con.VK_LMENU,
    "super": win32con.VK_LWIN,
    "enter": win32con.VK_RETURN,
    "tab": win32con.VK_TAB,
    "escape": win32con.VK_ESCAPE,
    "space": win32con.VK_SPACE,
    "backspace": win32con.VK_BACK,
    "delete": win32con.VK_DELETE,
    "insert": win32con.VK_INSERT,
    "menu": win32con.VK_APPS,
    "capslock": win32con.VK_CAPITAL,
    "printscreen": win32con.VK_SNAPSHOT,
    "up": win32con.VK_UP,
    "down": win32con.VK_DOWN,
    "left": win32con.VK_LEFT,
    "right": win32con.VK_RIGHT,
    "home": win32con.VK_HOME,
    "end": win32con.VK_END,
    "pageup": win32con.VK_PRIOR,
    "pagedown": win32con.VK_NEXT,
    "volumeup": win32con.VK_VOLUME_UP,
    "volumedown": win32con.VK_VOLUME_DOWN,
    "mute": win32con.VK_VOLUME_MUTE,
    "playpause": win32con.VK_MEDIA_PLAY_PAUSE,
    "pause": win32con.VK_PAUSE,
    "scrolllock": win32con.VK_SCROLL,
    "numlock": win32con.VK_NUMLOCK,
    **{f"f{number}": win32con.VK_F1 + number - 1 for number in range(1, 25)},
}
_EITHER_SIDE = {
    "shift": (win32con.VK_SHIFT, win32con.VK_RSHIFT),
    "ctrl": (win32con.VK_CONTROL, win32con.VK_RCONTROL),
    "alt": (win32con.VK_MENU, win32con.VK_RMENU),
}
_NAMES = {
    **{code: name for name, code in _CODES.items()},
    **{code: name for name, codes in _EITHER_SIDE.items() for code in codes},
    win32con.VK_RWIN: "super",
}
# Without this flag these are the number pad's keys, and Shift with an arrow selects nothing.
_EXTENDED = frozenset(
    _CODES[name]
    for name in (
        *("up", "down", "left", "right", "home", "end", "pageup", "pagedown", "insert", "delete"),
        *("super", "menu", "numlock", "printscreen", "volumeup", "volumedown", "mute", "playpause"),
    )
)


def codes(key: str) -> list[int]:
    if code := _CODES.get("ctrl" if key == "primary" else key):
        return [code]
    if len(key) != 1 or ord(key) > 0xFFFF:
        return []
    if key.isascii() and key.isalnum():
        return [ord(key.upper())]  # shortcuts go by these in every layout, Cyrillic and French too
    found = system.key_for(key, _layout())
    modifiers = [_CODES[name] for bit, name in enumerate(("shift", "ctrl", "alt"), 8) if found >> bit & 1]
    return [] if found == -1 else [*modifiers, found & 0xFF]


def event(code: int, down: bool) -> tuple[int, int, int]:
    flags = win32con.KEYEVENTF_EXTENDEDKEY * (code in _EXTENDED) | win32con.KEYEVENTF_KEYUP * (not down)
    return code, win32api.MapVirtualKey(code, 0, _layout()), flags


def name_of(code: int) -> str:
    return _NAMES.get(code) or system.text_of(code, bytes(256), _layout()).lower()


def text_of(code: int, held: Collection[str]) -> str:
    state = bytearray(256)
    for name, (either, _) in _EITHER_SIDE.items():
        state[either] = 0x80 * (name in held)
    state[win32con.VK_CAPITAL] = win32api.GetKeyState(win32con.VK_CAPITAL) & 1
    text = system.text_of(code, bytes(state), _layout())
    return text if text.isprintable() else ""


def _layout() -> int:
    """Each thread has its own, and the one that counts is that of the window that gets the keys."""
    window = win32gui.GetForegroundWindow()
    return int(win32api.GetKeyboardLayout(win32process.GetWindowThreadProcessId(window)[0] if window else 0))
