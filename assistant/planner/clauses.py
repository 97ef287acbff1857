"""Cutting a goal where tier 1 can take over, so that no model call is spent on "and save it as notes.txt"."""

from __future__ import annotations

import re
from collections.abc import Callable

_QUOTED = r""""[^"]*"|“[^”]*”|(?<!\w)'[^']*'(?!\w)"""
_JOINT = re.compile(rf"{_QUOTED}|(?P<joint>(?P<firm>(?:,? and|[,;.])? then |; )|,? and |, )", re.IGNORECASE)
# With one of these, what follows is not simply the next thing to do.
_CONDITIONAL = re.compile(
    r"\b(if|unless|when|whenever|until|while|once|before|otherwise|else|or|each|every|not|never|without|saying|says)\b"
    r"|n['’]t\b|:\s",
    re.IGNORECASE,
)
_MOST_JOINTS = 16
_SHORT_WORDS, _SHORT_JOINTS = 20, 1


def split(text: str, understands: Callable[[str], bool]) -> list[tuple[str, bool]]:
    """The goal's parts in order, each with whether it is a command. The first never is: tier 1 has tried it.

    A command must run to a "then" or to the end, since "bold" in "make it red, bold and large" is none.
    """
    joints = _joints(text)
    if len(joints) > _MOST_JOINTS or _CONDITIONAL.search(re.sub(_QUOTED, "", text)):
        return [(text, False)]
    ends = [(joint.start(), joint.end()) for joint in joints if joint["firm"]] + [(len(text), len(text))]
    parts: list[tuple[str, bool]] = []
    start = 0
    for joint in joints:
        if joint.end() < start:
            continue
        understood = (end for end in reversed(ends) if end[0] > joint.end() and understands(text[joint.end() : end[0]]))
        if end := next(understood, None):
            if start < joint.start():
                parts.append((text[start : joint.start()], False))
            parts.append((text[joint.end() : end[0]], True))
            start = end[1]
    return [*parts, (text[start:], False)] if start < len(text) else parts


def is_long(text: str) -> bool:
    return len(re.sub(_QUOTED, "x", text).split()) > _SHORT_WORDS or len(_joints(text)) > _SHORT_JOINTS


def _joints(text: str) -> list[re.Match[str]]:
    return [found for found in _JOINT.finditer(text) if found["joint"]]
