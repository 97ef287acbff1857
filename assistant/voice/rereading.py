"""A second reading of the two kinds of free text that Whisper is worst at: what follows "type", and a file's ending."""

from __future__ import annotations

import mimetypes
import re
from difflib import SequenceMatcher

from rapidfuzz.distance import Levenshtein

from assistant.voice.phonetics import Phonetics, spoken_words
from assistant.voice.whisper import Encoding, Whisper

_TYPING = re.compile(r"((?:^|^\w+, |.*?(?:[,.]| and| then) )type)\W+(\w.*)", re.IGNORECASE)
_ENDING = re.compile(r"(\b(?:as|called|named|open) [\w -]*\w) ?\.([a-z]{3,5})\b(?!\.\w)", re.IGNORECASE)
_USUAL_ENDINGS = ("txt", "pdf", "png", "jpg", "csv", "html", "docx", "odt")
_USUAL_LEEWAY = 5.0
_BEAMS = 3
_LEEWAY = 0.5  # in a near tie the second reading is more often right
_SAME_SOUND = 0.7


def is_typing(text: str) -> bool:
    return bool(_TYPING.match(text))


def is_worth_rereading(text: str) -> bool:
    return is_typing(text) or bool(_with_usual_endings(text))


def reread(text: str, whisper: Whisper, encoding: Encoding, phonetics: Phonetics) -> str:
    if others := _with_usual_endings(text):
        own, *scored = whisper.score(encoding, [text, *others])
        best = max(scored, key=lambda hypothesis: hypothesis.score)
        text = best.text if best.score > own.score - _USUAL_LEEWAY else text
    return _typed_afresh(text, whisper, encoding, phonetics)


def _with_usual_endings(text: str) -> list[str]:
    """Spelled out, "notes.txt" is often heard as "notes.dxt" or "notes.tvext"."""
    found = _ENDING.search(text)
    if not found or (ending := found[2].lower()) in _USUAL_ENDINGS or f".{ending}" in mimetypes.types_map:
        return []
    consonants = re.sub("[aeiu]", "", ending)
    near = (usual for usual in _USUAL_ENDINGS if Levenshtein.distance(consonants, usual) <= 1)
    return [f"{text[: found.end(1)]}.{usual}{text[found.end() :]}" for usual in near]


def _typed_afresh(text: str, whisper: Whisper, encoding: Encoding, phonetics: Phonetics) -> str:
    """Whisper takes "type" for the beginning of a sentence and bends what follows to fit: "type below", "type C1".

    Made to write a full stop after it, Whisper hears the rest as a sentence of its own.
    """
    if not (parts := _TYPING.match(text)):
        return text
    order, first = parts.groups()
    second = _spliced(first, whisper.complete(encoding, f"{order}.", _BEAMS)[len(order) :].lstrip(". "))
    if second == first or not phonetics.nearest(first, [second], _SAME_SOUND, 1):
        return text
    sentences = [f"{order}. {words[0].upper()}{words[1:].rstrip('.!?')}." for words in (first, second)]
    before, after = whisper.score(encoding, sentences)
    return f"{order} {second}" if after.merit > before.merit - _LEEWAY else text


def _spliced(first: str, second: str) -> str:
    """The first reading with the words that the second hears otherwise. Its capitals and stops are not the user's."""
    old, new = first.split(), second.split()
    plain_old, plain_new = (["".join(spoken_words(word)) for word in words] for words in (old, new))
    matcher = SequenceMatcher(None, plain_old, plain_new)
    spliced: list[str] = []
    for change, start, end, new_start, new_end in matcher.get_opcodes():
        if change != "replace":
            spliced += old[start:end]
            continue
        words = [word.strip(".,!?:") for word in new[new_start:new_end]]
        if new_start == 0 and not re.match(r"I\b|[A-Z]{2}", words[0]):
            words[0] = words[0].lower()
        spliced += [*words[:-1], words[-1] + old[end - 1][len(old[end - 1].rstrip(".,!?")) :]]
    return " ".join(spliced)
