"""The few utterances that are said to the assistant itself, and never wait in the queue."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from assistant.commands.grammar import Grammar
from assistant.core.questions import Interjection

_LONGEST = 80


@cache
def _grammar() -> Grammar:
    return Grammar.load(Path(__file__).with_name("interjections.toml"))


def interjection(text: str) -> Interjection | None:
    """Only a whole utterance counts: "bus stop" and "stop dictation" are none."""
    parsed = _grammar().match(text) if len(text) <= _LONGEST else None
    return Interjection(parsed.do) if parsed else None


def number(text: str) -> int | None:
    """The answer to "which one?": "2", "number two", "the second one"."""
    parsed = _grammar().match(text, {"choosing"}) if len(text) <= _LONGEST else None
    chosen = parsed.values.get("number") if parsed else None
    return chosen if chosen is not None and chosen >= 0 else None
