"""A program that holds one sound device, and passes raw 32-bit floats over its standard streams.

PortAudio is kept out of the assistant's process: when a device vanishes it can spin for ever in a thread that cannot
be stopped, it sees a new device only on a fresh start, and it prints over the TUI.

Its arguments are `input` or `output`, then a device's name, empty for the default. It first prints a line of JSON.
Without a name it only lists the devices. As a speaker it asks for each block with one byte.
"""

from __future__ import annotations

import json
import signal
import sys
from contextlib import suppress
from typing import Any

_RATE, _BLOCK_SECONDS = 16_000, 0.032
_LATENCY = {"input": 0.064, "output": 0.128}  # the speaker must ride out moments when the assistant is busy
_STUCK_SECONDS = 10


def _open(sounddevice: Any, kind: str, facts: dict[str, Any]) -> Any:
    """At the first rate and channel count that the device accepts."""
    own_rate, most = round(facts["default_samplerate"]), facts[f"max_{kind}_channels"]
    opener = sounddevice.RawInputStream if kind == "input" else sounddevice.RawOutputStream
    for rate, channels in [(_RATE, 1)] * (kind == "input") + [(own_rate, 1), (own_rate, min(2, most))]:
        with suppress(sounddevice.PortAudioError):
            return opener(rate, round(rate * _BLOCK_SECONDS), facts["index"], channels, "float32", _LATENCY[kind])
    return opener(own_rate, round(own_rate * _BLOCK_SECONDS), facts["index"], most, "float32", _LATENCY[kind])


def _pass_sound(stream: Any, kind: str) -> None:
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    while True:
        if sys.platform != "win32":
            signal.alarm(_STUCK_SECONDS)  # nobody may be left to end it
        sink.write(stream.read(stream.blocksize)[0] if kind == "input" else b".")
        sink.flush()
        if kind == "output":
            if not (block := source.read(stream.blocksize * stream.channels * 4)):
                return
            stream.write(block)


def main(kind: str, name: str | None = None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C in the terminal stops an objective, not the microphone
    try:
        import sounddevice
    except OSError:
        print(json.dumps({"library": False}))
        return
    devices = [facts for facts in sounddevice.query_devices() if facts[f"max_{kind}_channels"]]
    if name is None:
        print(json.dumps({"names": [facts["name"] for facts in devices]}))
        return
    facts = next(each for each in devices if each["name"] == name) if name else sounddevice.query_devices(kind=kind)
    with _open(sounddevice, kind, facts) as stream:
        form = {"rate": round(stream.samplerate), "frames": stream.blocksize, "channels": stream.channels}
        print(json.dumps({"name": facts["name"], **form}), flush=True)
        _pass_sound(stream, kind)


if __name__ == "__main__":
    main(*sys.argv[1:])
