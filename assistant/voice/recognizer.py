"""From a clip of speech to text: quickly where that gives a command, and with care where it does not.

What is on the screen is never put in Whisper's prompt, from where it leaks into the transcript of any unclear sound.
It only proposes sentences, and a proposal stands when Whisper finds it nearly as likely as its own best.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.voice.expectations import Expectations, split_wake_word
from assistant.voice.mending import alternatives, lacks_vocabulary
from assistant.voice.phonetics import Phonetics, spoken_words
from assistant.voice.sound import Samples
from assistant.voice.whisper import Encoding, Hypothesis, Whisper

_QUICK_BEAMS, _CAREFUL_BEAMS = 3, 5
# Confidences, for each token.
_SURE, _DOUBTFUL = -0.8, -1.0
# How much less likely than Whisper's own best a proposal may be, as logarithms.
_CLOSE, _PLAUSIBLE, _WORTH_A_RETRY = 2.0, 5.0, 8.0


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    confidence: float
    mended: bool = False  # not Whisper's own words, but the command nearest to them


@dataclass(frozen=True, slots=True)
class Draft:
    """A first reading, with what a second needs."""

    transcript: Transcript
    final: bool
    samples: Samples
    encoding: Encoding
    hypotheses: Sequence[Hypothesis]
    language: str


class Recognizer:
    """For one thread."""

    def __init__(self, whisper: Whisper, language: str) -> None:
        self._whisper, self._language = whisper, language
        self._phonetics = Phonetics()

    def warm(self, expected: Expectations) -> None:
        self._phonetics.sounds(expected.sayings)

    def draft(self, samples: Samples, expected: Expectations) -> Draft:
        encoding = self._whisper.encode(samples)
        hypotheses = self._whisper.decode(encoding, _QUICK_BEAMS)
        language = "en"
        if self._language != "en" and not self._is_short_command(hypotheses[0], expected):
            language = self._whisper.likelier_language(encoding)
        if language != "en":
            hypotheses = self._whisper.decode(encoding, _QUICK_BEAMS, language)
        best = hypotheses[0]
        sure = best.confidence > _SURE and not _loops(best) and _fits(best.text, expected)
        final = sure and not lacks_vocabulary(best.text, expected.vocabulary, self._phonetics)
        return Draft(Transcript(best.text, best.confidence), final, samples, encoding, hypotheses, language)

    def revise(self, draft: Draft, expected: Expectations) -> Transcript:
        if draft.final:
            return draft.transcript
        encoding, hypotheses = draft.encoding, draft.hypotheses
        proposal, gap = self._propose(encoding, hypotheses, draft.language, expected)
        best = hypotheses[0]
        doubtful = _loops(best) or best.confidence < (_SURE if _fits(best.text, expected) else _DOUBTFUL)
        if not encoding.full and gap > _CLOSE and (gap < _WORTH_A_RETRY or (doubtful and not expected.idle)):
            encoding = self._whisper.encode(draft.samples, full=True)
            hypotheses = self._whisper.decode(encoding, _CAREFUL_BEAMS, draft.language)
            hypotheses = [each for each in hypotheses if not _loops(each)] or hypotheses
            proposal, gap = self._propose(encoding, hypotheses, draft.language, expected)
        if gap <= _PLAUSIBLE:
            return proposal
        best = self._with_vocabulary(encoding, hypotheses[0], draft.language, expected)
        return Transcript("" if best.runaway else best.text, best.confidence)

    def _propose(
        self, encoding: Encoding, hypotheses: Sequence[Hypothesis], language: str, expected: Expectations
    ) -> tuple[Transcript, float]:
        """The likeliest command, and how far it is behind what Whisper wrote."""
        best = hypotheses[0]
        texts = [hypothesis.text for hypothesis in hypotheses]
        needless = language != "en" or _loops(best) or _fits(best.text, expected)
        scored = [] if needless else self._whisper.score(encoding, alternatives(texts, expected, self._phonetics))
        if not scored:
            return Transcript("", 0), float("inf")
        choice = max(scored, key=lambda hypothesis: hypothesis.score)
        return Transcript(choice.text, choice.confidence, mended=True), best.score - choice.score

    def _with_vocabulary(
        self, encoding: Encoding, best: Hypothesis, language: str, expected: Expectations
    ) -> Hypothesis:
        """Only words that were nearly heard are hinted at, and only a result that still sounds the same is taken."""
        if words := lacks_vocabulary(best.text, expected.vocabulary, self._phonetics):
            hinted = self._whisper.decode(encoding, _QUICK_BEAMS, language, ", ".join(words) + ".")[0]
            if any(word in hinted.text for word in words) and self._phonetics.nearest(best.text, [hinted.text], 0.7, 1):
                return replace(best, text=hinted.text)
        return best

    def _is_short_command(self, best: Hypothesis, expected: Expectations) -> bool:
        """The language of a word or two cannot be told."""
        short = len(best.text.split()) <= 2 and best.confidence > _SURE
        return short and " ".join(spoken_words(best.text)) in expected.sayings


def _fits(text: str, expected: Expectations) -> bool:
    address, rest = split_wake_word(text, expected.wake_word)
    return expected.fits(rest) if rest else bool(address)


def _loops(hypothesis: Hypothesis) -> bool:
    """Whisper's way of failing is to say the same thing again."""
    words = " ".join(spoken_words(hypothesis.text))
    return hypothesis.runaway or bool(re.search(r"\b(\w+(?: \w+){1,8}) \1\b|\b(\w+) \2 \2 \2\b", words))
