"""Where words, sentences and lines begin and end in a text."""

from __future__ import annotations

import re
import unicodedata
from typing import TypeAlias

Extent: TypeAlias = tuple[int, int]

_UNITS = {
    "character": re.compile(r"(?s)."),
    "word": re.compile(r"\S+"),
    "sentence": re.compile(r"\S.*?(?:[.!?…]+[\"”')]*(?=\s|$)|$)", re.MULTILINE),
    "line": re.compile(r"[^\n]+"),
    "paragraph": re.compile(r"[^\n]+"),
}


def units(text: str, caret: int, way: str, unit: str, count: int) -> Extent | None:
    """`count` units "back" or "on" from the caret, or the one that is "here". None if there are fewer."""
    found = [match.span() for match in _UNITS[unit].finditer(text)]
    if way == "back":
        found = [(start, min(end, caret)) for start, end in found if start < caret][-count:]
    elif way == "on":
        found = [(max(start, caret), end) for start, end in found if end > caret][:count]
    else:
        found, count = [(start, end) for start, end in found if start <= caret <= end + (unit == "sentence")][-1:], 1
    return (found[0][0], found[-1][1]) if len(found) == count else None


def occurrences(text: str, words: str) -> list[Extent]:
    """Of whole words, whatever their case and the punctuation between them."""
    parts = re.findall(r"\w+", words)
    pattern = r"(?<!\w)" + r"\W{1,4}".join(map(re.escape, parts)) + r"(?!\w)" if parts else re.escape(words)
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)] if words else []


def with_gap(text: str, start: int, end: int) -> Extent:
    """With one of the spaces or line breaks around it, so that deleting it leaves no double one."""
    before, after = text[max(0, start - 1) : start], text[end : end + 1]
    if before == " " and not after.isalnum():
        return start - 1, end
    if before in ("", "\n") and after in (" ", "\n"):
        return start, end + 1
    return start, end


def presses(text: str) -> int:
    """How many presses of an arrow key cross it: accents, joined emoji and flags take one."""
    count, joined, flag = 0, False, False
    for character in text.replace("\r\n", "\n"):
        is_flag = "\U0001f1e6" <= character <= "\U0001f1ff"
        extends = unicodedata.category(character) in ("Mn", "Me", "Mc") or "\U0001f3fb" <= character <= "\U0001f3ff"
        count += not (joined or extends or character == "\u200d" or (is_flag and flag))
        joined, flag = character == "\u200d", is_flag and not flag
    return count
