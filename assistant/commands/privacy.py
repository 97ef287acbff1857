"""Which parts of a sentence may be a password, and must stay out of records until that is known."""

from __future__ import annotations

import re

from assistant.commands.chaining import Reading
from assistant.commands.grammar import Parsed
from assistant.commands.words import Span, Text

_EDITOR = re.compile(r"(?i)(text )?editor|notepad|mousepad|gedit|textedit|kate|kwrite")
_SECRET_FIELD = re.compile(r"(?i)\b(pass ?(word|phrase|code)|pin)\b")
_SECRET_SAID = re.compile(r"""(?i)\bpass(?:word|phrase|code)(?: is| to| as|[:=,])? ("[^"]+"|'[^']+'|\S*[^\s,.])""")
_NOT_A_SECRET = re.compile(r"(?i)field|box|and|for|in|into|of|on|to|is|from|manager|reset|with|that|the|\{\w+\}")
_TYPING = re.compile(r"(?is)\b(?:type|enter|input)\b[,:]? (.+)")
_TYPES = ("typing.", "forms.set_to", "editing.replace", "custom.")


def is_secret_field(name: str) -> bool:
    return bool(_SECRET_FIELD.search(name))


def is_editor_name(name: str) -> bool:
    return bool(_EDITOR.fullmatch(name))


def private_texts(reading: Reading) -> tuple[str, ...]:
    """What would be typed, but for text that goes straight into an editor that the sentence opens."""
    texts: list[str] = []
    in_editor = False
    for clause in reading.clauses:
        parsed = clause.parsed
        if parsed.do == "typing.spell":
            texts.append(parsed.words[1:].raw)
        elif parsed.values.get("link") == "in" and not in_editor:  # the words after "in" may be text too
            texts += [*_texts(parsed), clause.span.since(parsed.values["text"]).raw]
        elif parsed.do.startswith(_TYPES) and not (in_editor and parsed.do == "typing.write"):
            texts += _texts(parsed)
        if parsed.do in ("applications.launch", "applications.open_named"):
            in_editor = is_editor_name(parsed.values["name"])
        elif not parsed.do.startswith(("typing.write", "typing.new_line")):
            in_editor = in_editor and parsed.values.get("keys") == (("enter",),)
    if typing := _TYPING.search(reading.rest):
        words = Span.of(typing[1])
        texts.append(words[:1].text if words[:1].quoted else words.raw)
    return tuple(dict.fromkeys(filter(None, (*texts, *secret_texts(reading)))))


def secret_texts(reading: Reading) -> tuple[str, ...]:
    """What the sentence itself calls a password."""
    texts: list[str] = []
    for clause in reading.clauses:
        parsed = clause.parsed
        named = parsed.do.startswith(_TYPES) and is_secret_field(
            str(parsed.values.get("what") or parsed.values.get("target"))
        )
        if parsed.do == "typing.password" or named:
            texts += _texts(parsed)
    texts += [said.strip("\"'") for said in _SECRET_SAID.findall(reading.rest)]
    return tuple(dict.fromkeys(text for text in texts if text and not _NOT_A_SECRET.fullmatch(text)))


def _texts(parsed: Parsed) -> list[str]:
    """Without a closing full stop, which may be Whisper's and so never typed."""
    texts = [value for value in parsed.values.values() if isinstance(value, Text)]
    return [text.raw if text.quoted else text.raw.rstrip().rstrip(".") for text in texts]
