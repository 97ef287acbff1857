"""What each script needs before it can start."""

from __future__ import annotations

from pathlib import Path

from .environment import Environment, SetupFailed, pinned, say

ROOT = Path(__file__).resolve().parents[2]
_NO_ENGINE = (
    "The model engine, llama-cpp-python, could not be set up. Commands still work; for the rest, "
    "install Ollama, run `ollama pull qwen3-vl:4b-instruct`, and add `-m ollama:qwen3-vl:4b-instruct`."
)


def main(job: str) -> int:
    try:
        _prepare(job, Environment(ROOT))
    except SetupFailed as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("Set-up was interrupted. Run this again to go on.")
        return 130
    return 0


def _prepare(job: str, environment: Environment) -> None:
    if job == "run":
        environment.install()
    elif job == "engine":
        if not _engine(environment):
            raise SetupFailed(_NO_ENGINE)
    else:
        # Without the engine or its models, the tests that need them fail and the others still run.
        environment.install("dev")
        if not _engine(environment):
            say(_NO_ENGINE)
        environment.module("tests.support.models")


def _engine(environment: Environment) -> bool:
    release = pinned(ROOT / "constraints.txt", "llama-cpp-python")
    return environment.has(f"llama_cpp_python-{release}.dist-info") or environment.module("scripts.setup.engine")
