"""What a model can decide to do next, in any role and dialect, and reading that from its reply."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any, TypeAlias

from assistant.core.actions import Action, Button, Press
from assistant.core.errors import OperateError
from assistant.core.keys import NAMED_KEYS, parse_chord
from assistant.inference import forms


@dataclass(frozen=True, slots=True)
class Do:
    action: Action
    intent: str = ""  # in the model's own words


@dataclass(frozen=True, slots=True)
class Wait:
    seconds: float


@dataclass(frozen=True, slots=True)
class LookAround:
    pass


@dataclass(frozen=True, slots=True)
class Ask:
    question: str


@dataclass(frozen=True, slots=True)
class Claim:
    """That the task is done."""

    answer: str = ""


@dataclass(frozen=True, slots=True)
class GiveUp:
    reason: str = ""


Move: TypeAlias = Do | Wait | LookAround | Ask | Claim | GiveUp


class BadReply(Exception):
    """Its message is for the model's second try, and quotes nothing from the reply."""


class Unusable(OperateError):
    """The second try was no better."""


_USUAL_SPELLINGS = ("Enter", "Return", "return", "Tab", "Escape", "esc", "Delete", "Ctrl", "cmd", "win", "page_down")
KEYS = forms.list_of(
    forms.one_of([*sorted(NAMED_KEYS), *_USUAL_SPELLINGS, *"abcdefghijklmnopqrstuvwxyz0123456789+-=,./;[]`*?"]), 1, 4
)
CLICKS = {
    "left_click": (Button.LEFT, 1),
    "right_click": (Button.RIGHT, 1),
    "middle_click": (Button.MIDDLE, 1),
    "double_click": (Button.LEFT, 2),
    "triple_click": (Button.LEFT, 3),
}
THOUGHT = {"thought": forms.words(120)}
TYPED = forms.words(1000)
SENTENCE = forms.words(400)
YES_OR_NO = forms.one_of(["yes", "no"])


def action_form(names: str, required: forms.Schema | None = None, optional: forms.Schema | None = None) -> forms.Schema:
    """For replies in plain JSON. `names` are the actions that take these arguments."""
    return forms.record({**THOUGHT, "action": forms.one_of(names.split()), **(required or {})}, optional)


ENDINGS = (action_form("ask answer", {"text": SENTENCE}), action_form("done fail"))
CHECK = forms.json_form(forms.record({"action": forms.one_of(["answer"]), "text": YES_OR_NO}))


def read_ending(reply: dict[str, Any]) -> Move:
    match reply:
        case {"action": "ask", "text": str(question)}:
            return Ask(question)
        case {"action": "answer", "text": str(answer)}:
            return Claim(answer)
        case {"action": "done"}:
            return Claim()
        case {"action": "fail"}:
            return GiveUp(str(reply.get("thought", "")))
    raise BadReply("it names no action that there is, or lacks an argument")


def json_object(reply: str) -> dict[str, Any]:
    """The first one in a reply, whatever fences or chatter stand around it."""
    reply = reply.rpartition("</think>")[2]
    for start in list(re.finditer(r'\{\s*"', reply))[:1]:
        try:
            found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(reply, start.start())[0]
        except (ValueError, RecursionError):
            break
        # Half of a surrogate pair can be written in JSON, but neither typed nor stored.
        whole: dict[str, Any] = json.loads(json.dumps(found, ensure_ascii=False).encode(errors="replace"))
        return whole
    raise BadReply("it holds no whole JSON object")


def read_keys(keys: object) -> Press:
    written = "+".join(map(str, keys)) if isinstance(keys, list) else keys
    if isinstance(written, str) and (chord := parse_chord(written)):
        return Press(chord)
    raise BadReply("it names a key that there is not")
