"""How alike two pieces of English sound: "sub lift" is near to "snap left", which their letters hide."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any, cast

from piper import PiperConfig, PiperVoice
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from assistant.core.text import fold

# Each sound is written as its family and itself, so that a slip within a family costs half.
_FAMILIES = ("aæɐɑɒʌ", "eɛə", "iɪᵻj", "oɔuʊw", "pb", "tdɾʔ", "kɡ", "fvθð", "szʃʒ", "mnŋ", "lɬ", "ɹrɚɜ", "h")
_CODES = {sound: chr(65 + number) + sound for number, family in enumerate(_FAMILIES) for sound in family}
_MAX_KNOWN = 20_000


def spoken_words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+(?:'[a-z]+)?", fold(text))


class Phonetics:
    """For one thread."""

    def __init__(self) -> None:
        # Through a Piper voice without a model: espeak-ng's state is global, and Piper holds the lock for it.
        config = {"num_symbols": 0, "num_speakers": 1, "audio": {"sample_rate": 0}, "phoneme_id_map": {}}
        self._espeak = PiperVoice(cast(Any, None), PiperConfig.from_dict({**config, "espeak": {"voice": "en-us"}}))
        self._known: dict[str, str] = {}

    def sounds(self, texts: Sequence[str]) -> list[str]:
        if len(self._known) > _MAX_KNOWN:
            self._known.clear()
        new = {text: spoken_words(text) for text in texts if text not in self._known}
        self._learn(word for words in new.values() for word in words)
        self._known.update({text: "".join(self._known[word] for word in words) for text, words in new.items()})
        return [self._known[text] for text in texts]

    def nearest(self, text: str, choices: Sequence[str], least: float, limit: int) -> list[tuple[float, str]]:
        """The choices that sound most like the text, each with a likeness of at least `least`, out of 1."""
        sound, *sounds = self.sounds([text, *choices])
        found = process.extract(
            sound, sounds, scorer=Levenshtein.normalized_similarity, score_cutoff=least, limit=limit
        )
        return [(likeness, choices[index]) for _, likeness, index in found]

    def _learn(self, words: Iterable[str]) -> None:
        new = list({word for word in words if word not in self._known})
        if not new:
            return
        # One call for all, as each has a fixed cost. A very long word comes back in pieces, so it is cut short.
        clauses = "".join(map("".join, self._espeak.phonemize(", ".join(word[:24] for word in new)))).split(",")
        if len(clauses) != len(new):
            clauses = ["".join(map("".join, self._espeak.phonemize(word))) for word in new]
        for word, phonemes in zip(new, clauses, strict=True):
            self._known[word] = "".join(_CODES.get(phoneme, "") for phoneme in phonemes)
