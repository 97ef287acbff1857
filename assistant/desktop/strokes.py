"""A text as the strokes that type it."""

from __future__ import annotations

import unicodedata

from assistant.core.errors import ActionFailed

_KEYS = {"\n": "enter", "\r": "enter", "\t": "tab"}


def strokes(text: str) -> list[str]:
    """Single characters, "enter" and "tab". All of it or none, so that a text is not left half typed."""
    for character in set(text) - set(_KEYS):
        if unicodedata.category(character) in ("Cc", "Cs"):
            raise ActionFailed(f"The text holds U+{ord(character):04X}, which no key types. Take it out.")
    return [_KEYS.get(character, character) for character in text.replace("\r\n", "\n")]
