"""llama-cpp-python may have to be compiled, so `scripts/run` leaves it until a model is first needed."""

from __future__ import annotations

import importlib
import importlib.util
import os
import subprocess
import sys
import tempfile
from contextlib import suppress

import psutil

from assistant.core.errors import Unavailable
from assistant.core.events import Emit, Notice
from assistant.core.stop import Stop

_SETUP = "OPERATE_SETUP"  # the set-up script, named by scripts/run


def require_engine() -> None:
    """Fail before any download if the engine is missing and cannot be added."""
    if not importlib.util.find_spec("llama_cpp") and not os.environ.get(_SETUP):
        raise Unavailable(
            'This needs a model, and llama-cpp-python is not installed. Add it with pip install ".[llama]", '
            "or use Ollama: --model ollama:qwen3-vl:4b-instruct."
        )


def install_engine(emit: Emit, stop: Stop) -> None:
    if importlib.util.find_spec("llama_cpp"):
        return
    emit(Notice("Setting up the model engine. This happens once and can take several minutes."))
    with tempfile.TemporaryFile("w+", errors="replace") as said:
        argv = [sys.executable, os.environ[_SETUP], "engine"]
        setup = psutil.Popen(argv, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=said)
        try:
            stop.poll(lambda: setup.poll() is not None, timeout=float("inf"), interval=0.1)
        except BaseException:
            for process in (*setup.children(recursive=True), setup):
                with suppress(psutil.Error):
                    process.kill()
            setup.wait()
            raise
        if setup.returncode:
            said.seek(0)
            raise Unavailable(said.read().strip().rpartition("\n")[2] or "The model engine could not be set up.")
    importlib.invalidate_caches()
