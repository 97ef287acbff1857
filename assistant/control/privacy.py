"""Keeping passwords out of events and records."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar

from assistant.core.text import MASK, fold

T = TypeVar("T")

SECRET_LABEL = re.compile(r"\b(pass ?(word|phrase|code|wort)|kennwort|mot de passe|contrase.a|pin|cvv|cvc)\b", re.I)
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]+)"|“([^“”]+)”|'([^']+)')(?!\w)""")
_AFTER_LABEL = re.compile(SECRET_LABEL.pattern + r"(?:\s+(?:is|to|as|of))?[\s:=,]+(?!and\b|field\b|box\b)(\S+)", re.I)
_AFTER_VERB = re.compile(r"\b(?:type|enter|put|use)\s+(\S.{0,200}?)\s+(?:in|into|as|for)\s", re.I)


def doubtful_texts(goal: str) -> list[str]:
    """The parts of an open goal that may be typed into a password field."""
    quoted = [next(filter(None, groups)) for groups in _QUOTED.findall(goal)]
    labelled = [match.groups()[-1].strip("\"'“”").rstrip(".,") for match in _AFTER_LABEL.finditer(goal)]
    return [*quoted, *labelled, *_AFTER_VERB.findall(goal)]


class Privacy:
    """One objective's secrets, and its texts whose field is not yet known."""

    def __init__(self, named: Mapping[str, str], secret: Iterable[str] = (), doubtful: Iterable[str] = ()) -> None:
        self._named = named
        self._secret = frozenset({*named.values(), *secret})
        self._doubtful = frozenset(text for text in doubtful if self.fill(text) == text)
        self._typed_secret = False

    @property
    def undecided(self) -> bool:
        return bool(self._doubtful)

    def fill(self, text: str) -> str:
        """The text with each {name} replaced by the secret of that name."""
        return re.sub(r"\{([^{}]+)\}", lambda match: self._named.get(match[1], match[0]), text)

    def hide(self, text: str) -> None:
        if self.fill(text) == text:
            self._secret |= {text.strip()}
            self._typed_secret = True

    def release(self, typed: str) -> None:
        """This is going into an ordinary field. Speech may have spelt it differently."""
        self._doubtful = frozenset(text for text in self._doubtful if _letters(text) != _letters(typed))

    def release_within(self, code: str) -> None:
        self._doubtful = frozenset(text for text in self._doubtful if text not in code)

    def release_all(self) -> None:
        """The objective is over and met no password field, so nothing in it was a password."""
        if not self._typed_secret:
            self._doubtful = frozenset()

    def scrub(self, text: str) -> str:
        for hidden in sorted(filter(str.strip, self._secret | self._doubtful), key=len, reverse=True):
            if hidden in self._secret and len(hidden) > 3:
                text = text.replace(hidden, MASK)
            if hidden.lower() in text.lower():
                text = re.sub(rf"(?<![^\W_]){re.escape(hidden)}(?![^\W_])", MASK, text, flags=re.I)
        return text

    def scrubbed(self, value: T) -> T:
        """An event, or any nest of frozen types, with all its texts scrubbed."""
        return self._scrubbed(value) if self._secret or self._doubtful else value

    def _scrubbed(self, value: Any) -> Any:
        if isinstance(value, str) and not isinstance(value, Enum):
            return self.scrub(value)
        if isinstance(value, tuple):
            return tuple(self._scrubbed(item) for item in value)
        if is_dataclass(value) and not isinstance(value, type):
            names = (part.name for part in fields(value) if part.name not in _NEVER_TEXT)
            return replace(value, **{name: self._scrubbed(getattr(value, name)) for name in names})
        return value


_NEVER_TEXT = {"id", "question_id", "kind", "handle", "box", "windows", "sources"}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text))) or text.strip()
