"""A program under test: started on a desktop, and ended with all that it started."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

from assistant.core.errors import ActionFailed
from assistant.core.stop import Stop
from assistant.core.text import shorten
from assistant.core.windows import Window, WindowKind
from assistant.desktop.protocol import Desktop

_EXIT_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Program:
    process: psutil.Popen
    window: Window

    def close(self) -> None:
        _end(self.process)


def start_program(
    desktop: Desktop, argv: Sequence[str], environment: Mapping[str, str], seconds: float, stop: Stop
) -> Program:
    if not argv:
        raise ActionFailed("No program was named. Give its path and arguments as a list.")
    known = {window.id for window in desktop.windows()}

    def shown() -> Window | None:
        kinds = (WindowKind.NORMAL, WindowKind.DIALOG)
        return next(
            (each for each in desktop.windows() if each.id not in known and each.visible and each.kind in kinds), None
        )

    with tempfile.TemporaryFile() as errors:
        try:
            variables = {**desktop.environment, **environment}
            process = psutil.Popen(
                argv, env=variables, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors
            )
        except (OSError, ValueError) as error:
            raise ActionFailed(f"{argv[0]} could not be started: {error}. Check its name and path.") from None
        try:
            stop.poll(lambda: shown() or process.poll(), seconds)  # a launcher may exit with 0 before its window shows
        except BaseException:
            _end(process)
            raise
        if not (window := shown()):
            how = f"exited with status {status}" if (status := process.poll()) else f"showed no window in {seconds:g} s"
            _end(process)
            errors.seek(0)
            last = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise ActionFailed(f"{argv[0]} {how}. {shorten(last, 300)}".rstrip())
    desktop.activate(window)
    Stop().poll(lambda: (active := desktop.active_window()) and active.id not in known, _EXIT_SECONDS)
    return Program(process, window)


def _end(process: psutil.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        process.terminate()
        psutil.wait_procs([process], _EXIT_SECONDS)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()
