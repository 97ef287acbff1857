"""The cost of a program from its start to its exit."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from scripts.benchmarks.interfaces.table import Cost
from scripts.benchmarks.planner.memory import peak_bytes

ROOT = Path(__file__).parents[3]


class Failed(Exception):
    pass


def module(name, *arguments):
    """The command for one of this benchmark's own programs."""
    return [sys.executable, "-m", f"{__package__}.{name}", *arguments]


def cold(argv, environment):
    """Its cost, and what it printed."""
    peaks, ended = [0], threading.Event()

    def watch():
        with suppress(OSError):
            while not ended.wait(0.03):
                peaks.append(peak_bytes(process.pid))

    started = time.perf_counter()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(list(map(str, argv)), env=environment, cwd=ROOT, text=True, **pipes) as process:
        threading.Thread(target=watch).start()
        try:
            output, errors = process.communicate()
        finally:
            ended.set()
    if process.returncode:
        raise Failed(f"{output}{errors}".strip()[-300:])
    return Cost(time.perf_counter() - started, max(peaks) / 1e6), output
