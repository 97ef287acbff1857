"""What history gives back. The field names are public: `--json`, exports and the job API use them."""

from __future__ import annotations

from dataclasses import dataclass

from assistant.core.events import Task


@dataclass(frozen=True, slots=True)
class RunSummary:
    number: int
    id: str
    objective: str
    origin: str
    started: float
    status: str  # as in `Status`, or "unfinished" while it runs and after a crash
    summary: str
    verified: bool
    steps: int
    checks: int
    model_calls: int
    seconds: float


@dataclass(frozen=True, slots=True)
class SeenElement:
    text: str
    role: str
    box: list[int]
    confidence: float
    source: str


@dataclass(frozen=True, slots=True)
class Screenshot:
    number: int
    width: int
    height: int
    elements: list[SeenElement]


@dataclass(frozen=True, slots=True)
class ModelCall:
    time: float
    role: str
    prompt: str
    reply: str
    seconds: float
    prompt_tokens: int
    reply_tokens: int
    point: list[int] | None
    screenshot: int | None  # of the screen that it was asked about


@dataclass(frozen=True, slots=True)
class StepRecord:
    number: int
    time: float
    kind: str
    tier: str
    description: str
    box: list[int] | None
    ok: bool | None  # None where it was not carried out: previewed, declined or cut short
    report: str
    verified: bool
    seconds: float
    looking_seconds: float
    screenshot: int | None  # afterwards
    calls: list[ModelCall]  # those that led to it


@dataclass(frozen=True, slots=True)
class QuestionRecord:
    text: str
    answer: str | None


@dataclass(frozen=True, slots=True)
class RunRecord:
    run: RunSummary
    steps: list[StepRecord]
    closing_calls: list[ModelCall]  # after the last step
    questions: list[QuestionRecord]
    tasks: tuple[Task, ...]
    screenshots: list[Screenshot]  # those still kept

    @property
    def calls(self) -> list[ModelCall]:
        return [call for step in self.steps for call in step.calls] + self.closing_calls
