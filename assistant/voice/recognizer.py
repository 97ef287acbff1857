"""From a clip of speech to text: quickly where that gives a command, and with care where it does not.

What is on the screen is never put in Whisper's prompt, from where it leaks into the transcript of any unclear sound.
It only proposes sentences, and a proposal stands when Whisper finds it nearly as likely as its own best.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from assistant.voice.expectations import Expectations, split_wake_word
from assistant.voice.mending import alternatives, hints_for, swallowed_verb, with_usual_endings
from assistant.voice.phonetics import Phonetics, spoken_words
from assistant.voice.sound import Samples
from assistant.voice.whisper import Encoding, Hypothesis, Whisper

_QUICK_BEAMS, _CAREFUL_BEAMS = 3, 5
# Confidences, for each token.
_SURE, _DOUBTFUL = -0.8, -1.1
_WORD_BONUS = 0.3  # or the shortest hypothesis would always lead
# Of a proposal over what Whisper wrote; see `_lead`. Between the two, the full window gets a say.
_NEAR_MISS, _CLEAR_LEAD = -2.5, 2.0
_USUAL_BONUS, _WELL_FORMED = 1.5, 4.0
_HOMOPHONE = 0.95
_SAME_SOUND = 0.7  # a hint may change how something is written, but not into what sounds different
_NOTHING = Hypothesis("", -np.inf, 0)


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
        hypotheses = self._decode(encoding, _QUICK_BEAMS, "en")
        language = "en"
        if self._language != "en" and not self._is_short_command(hypotheses[0], expected):
            language = self._whisper.likelier_language(encoding)
        if language != "en":
            hypotheses = self._decode(encoding, _QUICK_BEAMS, language)
        best = hypotheses[0]
        sure = best.confidence > _SURE and not _loops(best) and _fits(best.text, expected)
        final = sure and not hints_for(best.text, expected, self._phonetics)
        transcript = Transcript(with_usual_endings(best.text), best.confidence)
        return Draft(transcript, final, samples, encoding, hypotheses, language)

    def revise(self, draft: Draft, expected: Expectations) -> Transcript:
        if draft.final:
            return draft.transcript
        best, proposal = self._consider(draft.encoding, draft.hypotheses, draft.language, expected)
        lead = _lead(best, proposal)
        doubtful = _loops(best) or best.confidence < (_SURE if _fits(best.text, expected) else _DOUBTFUL)
        if not draft.encoding.full and lead < _CLEAR_LEAD and (lead > _NEAR_MISS or (doubtful and not expected.idle)):
            encoding = self._whisper.encode(draft.samples, full=True)
            hypotheses = self._decode(encoding, _CAREFUL_BEAMS, draft.language)
            best, second = self._consider(encoding, hypotheses, draft.language, expected)
            if _lead(best, second) > lead or _fits(best.text, expected):
                proposal, lead = second, _lead(best, second)
        if lead >= 0:
            return Transcript(with_usual_endings(proposal.text), proposal.confidence, mended=True)
        return Transcript("" if best.runaway else with_usual_endings(best.text), best.confidence)

    def _decode(self, encoding: Encoding, beams: int, language: str) -> list[Hypothesis]:
        return _ranked(self._whisper.decode(encoding, beams, language))

    def _consider(
        self, encoding: Encoding, hypotheses: Sequence[Hypothesis], language: str, expected: Expectations
    ) -> tuple[Hypothesis, Hypothesis]:
        """What Whisper hears and, if that is no command, the likeliest one that is."""
        best, others = hypotheses[0], [hypothesis.text for hypothesis in hypotheses[1:]]
        if hints := hints_for(best.text, expected, self._phonetics):
            hinted = self._whisper.decode(encoding, _QUICK_BEAMS, language, hints)[0]
            if self._phonetics.nearest(best.text, [hinted.text], _SAME_SOUND, 1):
                best = replace(best, text=hinted.text)
        if language != "en" or best.runaway or _fits(best.text, expected):
            return best, _NOTHING
        if beginning := swallowed_verb(best.text, expected, self._phonetics):
            others.append(self._whisper.complete(encoding, beginning))
        usual = alternatives([best.text, *others], expected, self._phonetics)
        # "Click Reply" where there is none must not become "click Apply", so well-formed words are left some benefit.
        well_formed = expected.understands(split_wake_word(best.text, expected.wake_word)[1])
        homophones = {text for _, text in self._phonetics.nearest(best.text, list(usual), _HOMOPHONE, len(usual) + 1)}
        prior = {
            text: _USUAL_BONUS * usual[text] - _WELL_FORMED * (well_formed and text not in homophones) for text in usual
        }
        scored = (
            replace(each, score=each.score + prior[each.text]) for each in self._whisper.score(encoding, [*usual])
        )
        return best, max(scored, key=lambda hypothesis: hypothesis.score, default=_NOTHING)

    def _is_short_command(self, best: Hypothesis, expected: Expectations) -> bool:
        """The language of a word or two cannot be told."""
        short = len(best.text.split()) <= 2 and best.confidence > _SURE
        return short and " ".join(spoken_words(best.text)) in expected.sayings


def _lead(best: Hypothesis, proposal: Hypothesis) -> float:
    """From 0 up the proposal stands. It may be a little less likely, and the more so the less sure Whisper is."""
    return proposal.score - best.score + min(7.0, 3.0 - 0.7 * best.score)


def _ranked(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """One for each wording. Its spellings add up, as doubt about a capital or a comma is no doubt about the words."""
    spellings: dict[str, list[Hypothesis]] = defaultdict(list)
    for hypothesis in hypotheses:
        spellings[re.sub(r"[\W_]", "", hypothesis.text.casefold())].append(hypothesis)
    pooled = (
        replace(group[0], score=float(np.logaddexp.reduce([each.score for each in group])))
        for group in spellings.values()
    )
    return sorted(pooled, key=lambda each: (_loops(each), -each.score - _WORD_BONUS * each.tokens))


def _fits(text: str, expected: Expectations) -> bool:
    address, rest = split_wake_word(text, expected.wake_word)
    return expected.fits(rest) if rest else bool(address)


def _loops(hypothesis: Hypothesis) -> bool:
    """Whisper's way of failing is to say the same thing again."""
    words = " ".join(spoken_words(hypothesis.text))
    return hypothesis.runaway or bool(re.search(r"\b(\w+(?: \w+){1,8}) \1\b|\b(\w+) \2 \2 \2\b|^(\w+)( \3)+$", words))
