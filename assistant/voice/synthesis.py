"""Words into sound with Piper, and the tones that stand in for words."""

from __future__ import annotations

import json
import os
import re
from enum import Enum
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from assistant.core.errors import Unavailable
from assistant.voice.sound import RATE, Samples, Sound, join

_VOLUME = 0.7
_CACHED_PHRASES = 64


class Tone(Enum):
    """Each is its notes, in hertz."""

    DONE = (880,)
    READY = (587, 880)
    ASLEEP = (880, 587)

    @property
    def sound(self) -> Sound:
        time = np.arange(round(0.07 * RATE)) / RATE
        notes = [0.2 * np.hanning(len(time)) * np.sin(2 * np.pi * hertz * time) for hertz in self.value]
        return Sound(join([note.astype(np.float32) for note in notes]), RATE)


def _spare_threads() -> int:
    """Half the cores: the application being driven, and the other half of the conversation, need the rest."""
    return max(1, min(4, (os.cpu_count() or 1) // 2))


class Synthesizer:
    def __init__(self, model: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _spare_threads()
        options.enable_cpu_mem_arena = False  # it would keep the memory of the longest sentence all day
        options.log_severity_level = 4
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise Unavailable(f"{model} could not be loaded as a Piper voice. Check voice.piper.") from error
        self._voice = PiperVoice(session=session, config=config)
        # In memory only: sentences hold text from the screen.
        self.phrase = lru_cache(_CACHED_PHRASES)(self.synthesize)

    def synthesize(self, words: str, style: SynthesisConfig | None = None) -> Sound:
        plain = re.sub(r"[\[\]]", " ", words)  # Piper would take [[...]] for phonemes
        chunks: list[Samples] = [chunk.audio_float_array for chunk in self._voice.synthesize(plain, style)]
        return Sound(join(chunks) * np.float32(_VOLUME), self._voice.config.sample_rate, words)
