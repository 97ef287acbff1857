"""Text that was written to be read, put as a person would say it."""

from __future__ import annotations

import re
from pathlib import Path, PurePath, PureWindowsPath

from assistant.core.text import printable

_URL = re.compile(r"\bhttps?://(?:[^/\s@]*@)?(?:www\.)?([\w.-]*\w)(?:\S*[\w/])?")
_PATH = re.compile(r"(?<![\w/:])(?:~|[A-Za-z]:)?(?:[/\\][^\s/\\\"“”]*[^\s/\\\"“”.,;:)]){2,}|~/[\w.-]*\w")
_DOTTED = re.compile(r"(?<=\w\w)\.([A-Za-z][A-Za-z0-9]+)\b")
_UNSAYABLE = re.compile(r"\b(?=[0-9a-f]*[a-f])(?=[0-9a-f]*\d)[0-9a-f]{12,}\b|\w{40,}", re.IGNORECASE)
_SPELLED = {"txt": "text", "ctrl": "control", "esc": "escape", "cmd": "command", "pageup": "page up"}
_SPELLED |= {"pagedown": "page down", "capslock": "caps lock", "printscreen": "print screen"}
_LONGEST_SENTENCE = 160  # characters; a longer one keeps the user waiting while it is synthesized


def sayable(text: str) -> str:
    text = _URL.sub(r"\1", text)
    text = _PATH.sub(lambda found: _place(found[0]), text)
    text = _UNSAYABLE.sub("a long code", text)
    text = _DOTTED.sub(lambda found: f" dot {_ending(found[1])}", text)
    text = re.sub(rf"\b({'|'.join(_SPELLED)})\b", lambda found: _SPELLED[found[0].lower()], text, flags=re.IGNORECASE)
    text = re.sub(r"(?<=[A-Za-z])\+(?=\w)", " ", text)  # control+s
    text = re.sub(r"(?<![\w.-])[-−](?=\d)", "minus ", text)
    text = re.sub(r"(\d\.\d{4})\d+\b", r"\1", text)
    text = re.sub(
        r"\b(?:0\d{3,}|\d{10,})\b(?<!\.\d{4})", lambda found: " ".join(found[0]), text
    )  # a code, not an amount
    text = re.sub("•+", "hidden text", text)
    text = re.sub(r"(?<=[^\s.!?:;,])[ \t]*\n\s*", ". ", text.strip())
    return " ".join(re.sub('[_`*|"“”…\ufffd]', " ", printable(text)).split()).replace(" .", ".").replace(" ?", "?")


def sentences(text: str) -> list[str]:
    """In pieces short enough for the first to be heard at once."""
    pieces = []
    for sentence in re.split(r"(?<=[.!?])\s+", text):
        rest = sentence
        while len(rest) > _LONGEST_SENTENCE:
            head = rest[:_LONGEST_SENTENCE]
            cut = max(head.rfind(", ", 40), head.rfind("; ", 40)) + 1 or head.rfind(" ") + 1 or len(head)
            pieces.append(rest[:cut].strip())
            rest = rest[cut:]
        pieces.append(rest.strip())
    return [piece for piece in pieces if any(character.isalnum() for character in piece)]


def _place(written: str) -> str:
    """ "notes.txt in Documents": the whole path is on the screen."""
    path: PurePath = PureWindowsPath(written) if "\\" in written else PurePath(written)
    home = (str(Path.home()), "~")
    if str(path) in home:
        return "your home folder"
    if str(path.parent) in home:
        return f"{path.name} in your home folder"
    return f"{path.name} in {path.parent.name}" if path.parent.name.replace(" ", "").isalpha() else path.name


def _ending(ending: str) -> str:
    """One that is no word is spelled out."""
    is_word = ending.lower() in _SPELLED or len(ending) > 4 or re.search("[aeiou]", ending, re.IGNORECASE)
    return ending if is_word else " ".join(ending.upper())
