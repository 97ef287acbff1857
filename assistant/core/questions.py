"""What the assistant asks, and the few words that are answers or orders to the assistant itself."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from assistant.core.objectives import new_id
from assistant.core.risks import Risk


class Expects(StrEnum):
    YES_OR_NO = "yes or no"
    NUMBER = "number"  # of one of the options, from 1
    WORDS = "words"


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    expects: Expects = Expects.YES_OR_NO
    options: tuple[str, ...] = ()
    risk: Risk | None = None
    id: str = field(default_factory=new_id)


class Interjection(StrEnum):
    """These never wait in the queue."""

    STOP = "stop"
    YES = "yes"
    NO = "no"
    SLEEP = "sleep"
    WAKE = "wake"
    QUIET = "quiet"
    SPEAK = "speak"
    SAY_AGAIN = "say again"
