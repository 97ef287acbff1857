"""Sound files of 3 seconds to 10 minutes, from a cold start."""

import json

from assistant.voice.sound import RATE, join, silence
from scripts.benchmarks.interfaces.doors import VOICE, spoken
from scripts.benchmarks.interfaces.jobs import desk
from scripts.benchmarks.interfaces.processes import cold, module
from scripts.benchmarks.interfaces.prose import SENTENCES, recall
from tests.support.audio import VirtualAudio, default_whisper, speech, write_wav
from tests.support.operating import OPERATE


def measure(table):
    model = str(default_whisper()[1])
    with desk() as (stage, operate):

        def stock(file, *steps):
            return cold(module("stock", json.dumps([["transcribe", model, str(file)], *steps])), operate.environment)

        for seconds in (3, 60, 600):
            text, samples = _reading(seconds)
            file = write_wav(stage.scratch / "reading.wav", samples)
            (ours, heard), (theirs, said) = cold([OPERATE, "transcribe", file], operate.environment), stock(file)
            shares = [recall(text.lower(), words.lower()) for words in (said, heard)]
            words = "which heard {:.0%} of the words to our {:.0%}".format(*shares)
            table.add("transcribe {} s of speech", "cold", ours, theirs, f"faster-whisper, {words}", seconds)

        stage.start("mousepad")
        file = write_wav(stage.scratch / "goal.wav", spoken("press enter"))
        with VirtualAudio() as audio:
            ours, _ = cold([OPERATE, "--audio", file], operate.environment | audio.environment)
        table.add("--audio: press a key", "cold", ours, stock(file, ["xdotool", "key", "Return"])[0], "faster-whisper")


def _reading(seconds):
    """As many whole sentences as fit, with a breath after each."""
    said, parts, room = [], [], seconds * RATE
    for sentence in SENTENCES:
        if len(sentence) < room / RATE * 16 and len(part := join([speech(sentence, VOICE), silence(0.4)])) <= room:
            said.append(sentence)
            parts.append(part)
            room -= len(part)
    return " ".join(said), join([*parts, silence(room / RATE)])
