"""Finding and opening microphones and speakers, through PortAudio."""

from __future__ import annotations

import ctypes
import os
import platform
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

from assistant.core.errors import Unavailable
from assistant.core.text import fold
from assistant.voice.sound import FRAME, RATE, Samples

Kind: TypeAlias = Literal["input", "output"]
OnBlock: TypeAlias = Callable[[Samples, int], None]
"""Is given frames by channels, to read or to fill, and their rate. It runs on PortAudio's thread."""

_NOUNS = {"input": "microphone", "output": "speaker"}
_LATENCY = {"input": 0.064, "output": 0.128}  # the speaker must ride out moments when Python is busy
_lock = threading.RLock()
_open: set[Stream] = set()


@dataclass(frozen=True, slots=True)
class _Device:
    name: str
    index: int
    # PortAudio sees PulseAudio and PipeWire as one device. The server's own are reached through it by these.
    server_name: str = ""
    server_index: str = ""


def device_names(kind: Kind) -> tuple[str, ...]:
    with _lock:
        return tuple(dict.fromkeys(device.name for device in _devices(kind)))


class Stream:
    """An open device, at a rate and channel count that it accepts."""

    def __init__(self, kind: Kind, wanted: str, on_block: OnBlock, *, disturb: bool = False) -> None:
        """PortAudio sees a new device only by closing all streams. Without `disturb`, it waits until none is open."""
        self._kind = kind
        with _lock:
            try:
                self._start(wanted, on_block)
            except Unavailable:
                if _open and not disturb:
                    raise
                _look_again()
                self._start(wanted, on_block)
            _open.add(self)

    @property
    def name(self) -> str:
        return self._device.name

    @property
    def running(self) -> bool:
        with _lock:
            return self in _open and bool(self._stream.active)

    def moved(self) -> bool:
        """Whether the sound server has lost the named device, and so put another in its place."""
        index = self._device.server_index
        return bool(index) and all(line.split()[:1] != [index] for line in _pactl(self._kind, "short").splitlines())

    def close(self) -> None:
        with _lock:
            if self in _open:
                _open.remove(self)
                self._stream.close()

    def _start(self, wanted: str, on_block: OnBlock) -> None:
        portaudio = _portaudio()
        self._device = device = _choose(self._kind, wanted)
        facts = portaudio.query_devices(device.index)
        own_rate, most = round(facts["default_samplerate"]), facts[f"max_{self._kind}_channels"]
        forms = [(RATE, 1)] * (self._kind == "input") + [(own_rate, 1), (own_rate, min(2, most)), (own_rate, most)]
        opener = portaudio.InputStream if self._kind == "input" else portaudio.OutputStream
        for rate, channels in dict.fromkeys(forms):
            with suppress(portaudio.PortAudioError), _routed(self._kind, device.server_name):
                self.rate = rate
                self._stream = opener(
                    device=device.index,
                    samplerate=rate,
                    channels=channels,
                    blocksize=rate * FRAME // RATE,
                    latency=_LATENCY[self._kind],
                    callback=lambda block, *_, rate=rate: on_block(block, rate),
                )
                try:
                    self._stream.start()
                except portaudio.PortAudioError:
                    self._stream.close()
                else:
                    return
        raise _missing(self._kind, wanted)


def _missing(kind: Kind, wanted: str) -> Unavailable:
    which = f' called "{wanted}" could be opened. Plug it in' if wanted else " found. Plug one in"
    return Unavailable(f"No {_NOUNS[kind]}{which}, or choose one with voice.{kind}_device (operate doctor lists them).")


def _choose(kind: Kind, wanted: str) -> _Device:
    portaudio = _portaudio()
    if not wanted:
        with suppress(portaudio.PortAudioError, ValueError):
            facts = portaudio.query_devices(kind=kind)
            return _Device(facts["name"], facts["index"])
        raise _missing(kind, wanted)
    found = [device for device in _devices(kind) if fold(wanted) in fold(f"{device.name} {device.server_name}")]
    if not found:
        raise _missing(kind, wanted)
    # A headset's monitor bears its name too, but hears what the headset plays.
    return min(found, key=lambda each: (fold(each.name) != fold(wanted), each.server_name.endswith(".monitor")))


def _devices(kind: Kind) -> list[_Device]:
    listed = (facts for facts in _portaudio().query_devices() if facts[f"max_{kind}_channels"])
    direct = [_Device(facts["name"], facts["index"]) for facts in listed]
    gateway = next((device for device in direct if device.name == "pulse"), None)
    served = []
    for block in _pactl(kind).split("\n\n") if gateway else ():
        head, _, body = block.partition("\n")
        fields = dict(line.strip().partition(": ")[::2] for line in body.splitlines())
        if gateway and "Name" in fields:
            name = fields["Name"]
            served.append(_Device(fields.get("Description", name), gateway.index, name, head.rpartition("#")[2]))
    return served + direct


def _pactl(kind: Kind, *options: str) -> str:
    if program := shutil.which("pactl"):
        argv = [program, "list", *options, "sources" if kind == "input" else "sinks"]
        with suppress(subprocess.TimeoutExpired):
            listing = subprocess.run(
                argv, env=os.environ | {"LC_ALL": "C"}, capture_output=True, timeout=5, check=False
            )
            return listing.stdout.decode(errors="replace")
    return ""


@contextmanager
def _routed(kind: Kind, server_name: str) -> Iterator[None]:
    """Only for the moment of opening: programs that the assistant starts must not inherit the choice."""
    variable = "PULSE_SOURCE" if kind == "input" else "PULSE_SINK"
    before = os.environ.get(variable)
    if server_name:
        os.environ[variable] = server_name
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(variable, None)
        else:
            os.environ[variable] = before


def _look_again() -> None:
    for stream in tuple(_open):
        stream.close()
    # sounddevice's own way to do this redirects standard error for a while, and the TUI draws there.
    library = _portaudio()._lib
    library.Pa_Terminate()
    library.Pa_Initialize()


@cache
def _portaudio() -> Any:
    _silence_c_libraries()
    try:
        import sounddevice
    except Exception as error:  # OSError without the library, PortAudioError when it cannot start
        raise Unavailable(
            "No microphone or speaker can be used, as PortAudio did not load. Install it (Debian: libportaudio2)."
        ) from error
    return sounddevice


def _silence_c_libraries() -> None:
    """ALSA and PortAudio print over the TUI at each underrun. They use C's `stderr`, which Python's is not."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.fopen.restype = ctypes.c_void_p
        if nowhere := libc.fopen(os.fsencode(os.devnull), b"we"):
            ctypes.c_void_p.in_dll(libc, "stderr").value = nowhere
