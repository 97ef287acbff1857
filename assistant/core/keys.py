"""The names of keys: those below, and any single character, with letters in lower case."""

from __future__ import annotations

import re

MODIFIERS = ("primary", "ctrl", "alt", "shift", "super")
"""`primary` is the platform's key for shortcuts: Command on macOS, Ctrl elsewhere."""

NAMED_KEYS = frozenset(
    {
        *MODIFIERS,
        *("enter", "tab", "escape", "space", "backspace", "delete", "insert", "menu", "capslock", "printscreen"),
        *("up", "down", "left", "right", "home", "end", "pageup", "pagedown"),
        *("volumeup", "volumedown", "mute", "playpause", "pause", "scrolllock", "numlock"),
        *(f"f{number}" for number in range(1, 25)),
    }
)

_SPELLINGS = {
    "ctrl": "control ctl",
    "alt": "option opt",
    "primary": "command cmd",
    "super": "win windows meta",
    "enter": "return kpenter",
    "escape": "esc",
    "space": "spacebar",
    "delete": "del",
    "insert": "ins",
    "pageup": "pgup prior",
    "pagedown": "pgdn next",
    "printscreen": "print prtsc",
    "+": "plus",
    "-": "minus dash hyphen",
    "=": "equal equals",
    ",": "comma",
    ".": "period dot fullstop",
    "/": "slash",
    "\\": "backslash",
    ";": "semicolon",
    **{arrow: f"arrow{arrow} {arrow}arrow" for arrow in ("up", "down", "left", "right")},
}
_ALIASES = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_CONTROL_CHARACTERS = {" ": "space", "\n": "enter", "\r": "enter", "\t": "tab"}


def key_name(written: str) -> str | None:
    """The key that "Page_Down", "esc" or "A" means, if any."""
    if len(written) == 1:
        lower = written.lower()
        return _CONTROL_CHARACTERS.get(written) or (lower if len(lower) == 1 and lower.isprintable() else None)
    name = re.sub(r"[\s_-]", "", written.lower())
    return name if name in NAMED_KEYS else _ALIASES.get(name)


def parse_chord(written: str) -> tuple[str, ...] | None:
    """The keys of "Ctrl+Shift+T" or "ctrl++", modifiers first; None if one of them is no key."""
    written = written.strip()
    parts = re.findall(r"(\+|[^+]+)(?:\+(?=.)|$)", written)
    keys = [key for part in parts if (key := key_name(part.strip()))]
    if not keys or len(keys) != len(parts) or "+".join(parts) != written:
        return None
    return tuple(sorted(dict.fromkeys(keys), key=lambda key: key not in MODIFIERS))
