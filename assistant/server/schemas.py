"""What the API takes and gives."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints, model_validator

from assistant.core.objectives import MAX_OBJECTIVE_LENGTH
from assistant.core.risks import Risk
from assistant.history.jobs import JobStatus, StoredJob
from assistant.history.records import RunRecord

Words = Annotated[str, StringConstraints(max_length=MAX_OBJECTIVE_LENGTH, pattern=r"\S")]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Value = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class JobRequest(_Request):
    objective: Words = Field(repr=False, examples=["click Sign in and verify that Welcome is visible"])
    timeout: float | None = Field(
        None, gt=0, le=86_400, strict=True, description="Seconds from its start. Default: `server.job_seconds`."
    )
    launch: list[Value] = Field([], description="A program and its arguments: started first, and ended afterwards.")
    environment: dict[Name, Value] = Field({}, repr=False, description="More variables for that program.")
    secrets: dict[Name, Value] = Field({}, repr=False, description="Typed where the objective says {name}.")
    fresh_desktop: StrictBool = Field(False, description="Run on a new private desktop, with an empty home folder.")
    allow: list[Risk] = Field([], description="The kinds of risky action to say yes to. Any other fails the job.")
    strict: StrictBool = Field(True, description="No learning or repair, and a missing control fails the step.")

    @model_validator(mode="after")
    def _environment_has_a_program(self) -> Self:
        if self.environment and not self.launch:
            raise ValueError('"environment" is for the program in "launch", so name one there')
        return self


class Goal(_Request):
    text: Words = Field(repr=False)


class Answer(_Request):
    answer: Words | None = Field(repr=False, description='"yes", the number of an option, or words. Null is no.')


class JobStep(BaseModel):
    number: int
    description: str
    ok: bool | None = Field(description="Null where the step was not carried out.")
    report: str
    verified: bool
    seconds: float
    screenshot: str | None = Field(description="The path of a PNG of the screen after the step.")


class JobResult(BaseModel):
    summary: str = Field(description="What was seen, or why the job failed.")
    verified: bool = Field(description="The objective held a check, and its goal was seen to hold.")
    checks: int
    model_calls: int
    seconds: float
    steps: list[JobStep]
    screenshots: list[str]

    @classmethod
    def of(cls, job: StoredJob, record: RunRecord | None) -> JobResult:
        steps = [
            JobStep(
                number=step.number,
                description=step.description,
                ok=step.ok,
                report=step.report,
                verified=step.verified,
                seconds=step.seconds,
                screenshot=_path(step.screenshot) if step.screenshot else None,
            )
            for step in (record.steps if record else ())
        ]
        return cls(
            summary=job.reason,
            verified=job.verified,
            checks=record.run.checks if record else 0,
            model_calls=record.run.model_calls if record else 0,
            seconds=job.finished - job.started if job.finished and job.started else 0.0,
            steps=steps,
            screenshots=[_path(shot.number) for shot in (record.screenshots if record else ())],
        )


class JobSummary(BaseModel):
    job_id: str
    number: int
    status: JobStatus
    objective: str = Field(description="With ••• in place of what is, or may yet turn out to be, a password.")
    created: float = Field(description="Unix seconds, like the other times.")
    started: float | None
    finished: float | None

    @classmethod
    def of(cls, job: StoredJob) -> JobSummary:
        return cls(
            job_id=job.id,
            number=job.number,
            status=job.status,
            objective=job.objective,
            created=job.created,
            started=job.started,
            finished=job.finished,
        )


class Job(JobSummary):
    result: JobResult | None = Field(description="Null until the job has ended.")


class Accepted(BaseModel):
    job_id: str
    status: JobStatus = JobStatus.QUEUED


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class Problem(BaseModel):
    detail: str


def _path(screenshot: int) -> str:
    return f"/api/screenshots/{screenshot}"
