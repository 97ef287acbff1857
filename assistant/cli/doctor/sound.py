"""The microphone, the speaker and the two speech models."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.catalog.catalog import Catalog
from assistant.catalog.entries import Entry
from assistant.cli.doctor.findings import Finding, Health, Skip, attempt
from assistant.core.errors import Unavailable
from assistant.core.settings import Settings
from assistant.core.stop import Stop
from assistant.desktop.permissions import require_microphone

if TYPE_CHECKING:
    from assistant.voice.devices import Kind
    from assistant.voice.sound import Samples

_SAMPLE = "Open the calculator."
_LISTEN_SECONDS = 1.0
_TONE_SECONDS = 0.4
_DEVICE_SECONDS = 10.0


def examine(settings: Settings) -> Generator[Finding]:
    yield _device("microphone", "input", lambda: _microphone(settings.voice.input_device))
    yield _device("speaker", "output", lambda: _speaker(settings.voice.output_device))
    yield attempt("speech models", lambda: _speech(settings), Health.WARNING)


def _device(part: str, kind: Kind, probe: Callable[[], str]) -> Finding:
    finding = attempt(part, probe, Health.WARNING)
    with suppress(Unavailable, ImportError):  # the finding has said so
        from assistant.voice.devices import device_names

        return replace(finding, choices=device_names(kind))
    return finding


def _stream(kind: Kind, wanted: str, seconds: float, on_block: Callable[[Samples, float, int], None]) -> str:
    """Gives the device's name, once that many seconds of sound have gone through it."""
    from assistant.voice.devices import Stream

    elapsed = 0.0

    def count(block: Samples, rate: int) -> None:
        nonlocal elapsed
        on_block(block, elapsed, rate)
        elapsed += len(block) / rate

    with closing(Stream(kind, wanted, count)) as stream:
        if not Stop().poll(lambda: elapsed >= seconds, _DEVICE_SECONDS):
            raise Unavailable(f"{stream.name} opened, but no sound flows. Choose another with voice.{kind}_device.")
        return stream.name


def _microphone(wanted: str) -> str:
    require_microphone()
    peaks = [0.0]
    name = _stream("input", wanted, _LISTEN_SECONDS, lambda block, *_: peaks.append(float(abs(block).max())))
    if not max(peaks):
        raise Unavailable(
            f"{name} gives pure silence. Unmute it, allow microphone access in the system's privacy settings, "
            "or choose another with voice.input_device."
        )
    return f"{name}, peak level {20 * math.log10(max(peaks)):.0f} dB."


def _speaker(wanted: str) -> str:
    import numpy as np

    def fill(block: Samples, elapsed: float, rate: int) -> None:
        moments = elapsed + np.arange(len(block))[:, None] / rate
        swell = np.sin(np.pi * np.minimum(moments / _TONE_SECONDS, 1))
        block[:] = 0.1 * swell * np.sin(2 * np.pi * 660 * moments)

    return f"{_stream('output', wanted, 2 * _TONE_SECONDS, fill)} played a short tone."


class _AtHand(Catalog):
    """The doctor downloads nothing unasked."""

    def fetch(self, model: str | Entry, stop: Stop) -> Path:
        if found := self.cached(model):
            return found
        name = self.entry(model).name
        raise Skip(f"{name} is not here yet. It is fetched on first use, or now by `operate models pull {name}`.")


def _speech(settings: Settings) -> str:
    from assistant.session.hearing import transcriber
    from assistant.voice.models import piper_file, whisper_folder, whisper_name
    from assistant.voice.sound import resample
    from assistant.voice.synthesis import Synthesizer

    catalog, voice = _AtHand(settings.folders, lambda _: None), settings.voice
    whisper = whisper_name(voice, catalog, Stop())
    whisper_folder(whisper, catalog, Stop())
    said = Synthesizer(piper_file(voice.piper, catalog, Stop())).synthesize(_SAMPLE)
    heard, seconds = transcriber(settings, lambda _: None)(resample(said.samples, said.rate))
    if not heard:
        raise Unavailable(f"{whisper} heard nothing of what {voice.piper} said. Remove both and pull them again.")
    return f'{voice.piper} said "{_SAMPLE}" and {whisper} heard "{heard}" in {seconds:.1f} s.'
