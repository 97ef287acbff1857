"""Whether an objective passed as a test, which asks more than that it ended well."""

from __future__ import annotations

import re
from dataclasses import dataclass

from assistant.core.objectives import Outcome, Status

_ASKS_FOR_PROOF = re.compile(
    r"\b(verify|assert|ensure|expect|should|must|make sure|(check|confirm|see|test) (that|whether|if))\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Verdict:
    passed: bool
    reason: str
    verified: bool = False


def judge(text: str, outcome: Outcome) -> Verdict:
    if outcome.status is Status.PREVIEWED:
        return Verdict(False, "Nothing was done, because the preview setting is on. Turn it off to run tests.")
    if outcome.status is not Status.SUCCESS:
        return Verdict(False, outcome.summary)
    if outcome.model_calls and not outcome.verified and _ASKS_FOR_PROOF.search(text):
        advice = 'Word the check as "verify that ... is visible".'
        return Verdict(False, f"Only the model says that this holds; it was not seen. {advice} {outcome.summary}")
    return Verdict(True, outcome.summary, outcome.verified and outcome.checks > 0)
