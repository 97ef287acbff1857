"""Finding and opening microphones and speakers. Each open one is held by a process that runs `portaudio.py`."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

from assistant.core.errors import Unavailable
from assistant.core.text import fold
from assistant.voice.sound import Samples

Kind: TypeAlias = Literal["input", "output"]
OnBlock: TypeAlias = Callable[[Samples, int], None]
"""Is given frames by channels, to read or to fill, and their rate. It runs on the stream's own thread."""

_NOUNS = {"input": "microphone", "output": "speaker"}
_OPENING_SECONDS = 20.0


@dataclass(frozen=True, slots=True)
class _Device:
    name: str  # empty for the default
    # PortAudio sees PulseAudio and PipeWire as one device. The server's own are reached through it by these.
    server_name: str = ""
    server_index: str = ""


def device_names(kind: Kind) -> tuple[str, ...]:
    return tuple(dict.fromkeys(device.name for device in _devices(kind)))


class Stream:
    """An open device. Raises `Unavailable` if there is none by that name."""

    def __init__(self, kind: Kind, wanted: str, on_block: OnBlock) -> None:
        self._kind = kind
        self._device = device = _choose(kind, wanted) if wanted else _Device("")
        route = {"PULSE_SOURCE" if kind == "input" else "PULSE_SINK": device.server_name} if device.server_name else {}
        self._process, form = _start([kind, "pulse" if route else device.name], route)
        if not form:
            raise _missing(kind, wanted)
        self.name: str = device.name or form["name"]
        self.rate: int = form["rate"]
        shape = form["frames"], form["channels"]
        self._thread = threading.Thread(target=self._pump, args=(shape, on_block), name=_NOUNS[kind], daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def moved(self) -> bool:
        """Whether the sound server has lost the named device, and so put another in its place."""
        index = self._device.server_index
        return bool(index) and all(line.split()[:1] != [index] for line in _pactl(self._kind, "short").splitlines())

    def close(self) -> None:
        self._process.kill()
        self._thread.join()

    def _pump(self, shape: tuple[int, int], on_block: OnBlock) -> None:
        with suppress(OSError), self._process as process:
            assert process.stdin and process.stdout
            size = shape[0] * shape[1] * 4 if self._kind == "input" else 1
            while len(received := process.stdout.read(size)) == size:
                if self._kind == "input":
                    on_block(np.frombuffer(received, np.float32).reshape(shape), self.rate)
                else:
                    on_block(block := np.zeros(shape, np.float32), self.rate)
                    process.stdin.write(block.tobytes())
                    process.stdin.flush()


def _start(arguments: list[str], variables: dict[str, str]) -> tuple[subprocess.Popen[bytes], dict[str, Any]]:
    """The process and its first line. Unless that tells of an open device, the process has ended."""
    argv = [sys.executable, "-P", str(Path(__file__).with_name("portaudio.py")), *arguments]
    pipe = subprocess.PIPE
    process = subprocess.Popen(argv, env=os.environ | variables, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    assert process.stdout
    deadline = threading.Timer(_OPENING_SECONDS, process.kill)
    deadline.daemon = True
    deadline.start()
    form: dict[str, Any] = json.loads(next((line for line in process.stdout if line.startswith(b"{")), b"{}"))
    deadline.cancel()
    if "rate" not in form:
        with process:
            process.kill()
    if form.get("library") is False:
        raise Unavailable("No microphone or speaker can be used without PortAudio. Install it (Debian: libportaudio2).")
    return process, form


def _missing(kind: Kind, wanted: str) -> Unavailable:
    which = f' called "{wanted}" could be opened. Plug it in' if wanted else " found. Plug one in"
    return Unavailable(f"No {_NOUNS[kind]}{which}, or choose one with voice.{kind}_device (operate doctor lists them).")


def _choose(kind: Kind, wanted: str) -> _Device:
    found = [device for device in _devices(kind) if fold(wanted) in fold(f"{device.name} {device.server_name}")]
    if not found:
        raise _missing(kind, wanted)
    # A headset's monitor bears its name too, but hears what the headset plays.
    return min(found, key=lambda each: (fold(each.name) != fold(wanted), each.server_name.endswith(".monitor")))


def _devices(kind: Kind) -> list[_Device]:
    direct = [_Device(name) for name in _start([kind], {})[1].get("names", ())]
    served = []
    for block in _pactl(kind).split("\n\n") if _Device("pulse") in direct else ():
        head, _, body = block.partition("\n")
        fields = dict(line.strip().partition(": ")[::2] for line in body.splitlines())
        if name := fields.get("Name"):
            served.append(_Device(fields.get("Description", name), name, head.rpartition("#")[2]))
    return served + direct


def _pactl(kind: Kind, *options: str) -> str:
    if program := shutil.which("pactl"):
        argv = [program, "list", *options, "sources" if kind == "input" else "sinks"]
        with suppress(subprocess.TimeoutExpired):
            done = subprocess.run(argv, env=os.environ | {"LC_ALL": "C"}, capture_output=True, timeout=5, check=False)
            return done.stdout.decode(errors="replace")
    return ""
