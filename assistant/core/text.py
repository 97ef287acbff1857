"""Comparing and showing text that came from a user or a screen."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

MASK = "•••"  # in place of a password


def fold(text: str) -> str:
    """Without case, accents or extra spaces: what is left to compare."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(bare.casefold().split())


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey, or that reorder what it shows."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "\ufffd", text)


def did_you_mean(written: str, known: Iterable[str]) -> str:
    """A sentence to add to a complaint, with the space before it. Empty if nothing is close."""
    folded = {name.casefold(): name for name in known}
    return "".join(
        f' Did you mean "{folded[name]}"?' for name in get_close_matches(written[:100].casefold(), folded, 1)
    )


def shorten(text: str, length: int = 80) -> str:
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length and len(text) <= length * 4 else line[: length - 1] + "…"
