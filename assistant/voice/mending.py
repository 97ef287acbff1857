"""Sentences that the user may have said when what Whisper wrote is no command. Whisper then judges them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from assistant.voice.expectations import Expectations, split_wake_word
from assistant.voice.phonetics import Phonetics, spoken_words

_MOST = 4
_LONGEST_COMMAND = 12  # words
_ALIKE = 0.55


def alternatives(heard: Sequence[str], expected: Expectations, phonetics: Phonetics) -> list[str]:
    """Commands that sound like one of Whisper's hypotheses, the most alike first."""
    address, first = split_wake_word(heard[0], expected.wake_word)
    if not expected.sayings or not 0 < len(first.split()) <= _LONGEST_COMMAND:
        return []
    whole = [*(saying for saying in expected.sayings if "{" not in saying), *_filled(first, expected, phonetics)]
    verbs = list(dict.fromkeys(saying.split()[0] for saying in expected.sayings))
    found: list[tuple[float, str]] = []
    for text in dict.fromkeys(split_wake_word(text, expected.wake_word)[1] for text in heard):
        changed = [text, *_with_one_change(text, verbs, expected.names, phonetics)]
        found += phonetics.nearest(text, whole, _ALIKE, _MOST) + phonetics.nearest(text, changed, _ALIKE, 12)
    distinct: dict[tuple[str, ...], str] = {}
    for _, sentence in sorted(found, reverse=True):
        distinct.setdefault(tuple(spoken_words(sentence)), _as_whisper_writes(sentence))
    return [address + sentence for sentence in islice(filter(expected.fits, distinct.values()), _MOST)]


def lacks_vocabulary(text: str, vocabulary: Sequence[str], phonetics: Phonetics) -> list[str]:
    """The user's own words that some part of the text sounds like, but is not."""
    absent = [word for word in vocabulary if word not in text]
    near = (phonetics.nearest(text[start:end], absent, 0.65, 2) for start, end in _spans(text) if absent)
    return list(dict.fromkeys(word for found in near for _, word in found))


def _filled(text: str, expected: Expectations, phonetics: Phonetics) -> Iterator[str]:
    """The sayings that take a name, with the few names that sound like some part of the text."""
    for slot, names in (("{name}", expected.names), ("{application}", expected.applications)):
        near = [found for start, end in _spans(text) for found in phonetics.nearest(text[start:end], names, 0.4, 2)]
        likely = list(dict.fromkeys(name for _, name in sorted(near, reverse=True)))[:6]
        yield from (saying.replace(slot, name) for saying in expected.sayings if slot in saying for name in likely)


def _with_one_change(text: str, verbs: Sequence[str], names: Sequence[str], phonetics: Phonetics) -> Iterator[str]:
    """Another verb at the beginning, or a name in place of some later words."""
    for start, end in _spans(text):
        for _, words in phonetics.nearest(text[start:end], names if start else verbs, 0.6, 2):
            yield text[:start] + words + text[end:]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Each run of one to three words."""
    words = list(re.finditer(r"\w[\w'-]*", text))
    for at, first in enumerate(words):
        yield from ((first.start(), last.end()) for last in words[at : at + 3])


def _as_whisper_writes(sentence: str) -> str:
    """A sentence in another style would lose for its capitals alone."""
    text = re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), sentence.rstrip(".!?, "))
    text = re.sub(r"\bf(\d+)$", r"F\1", text)
    return f"{text[:1].upper()}{text[1:]}."
