"""Recognition alone, without a screen, beside faster-whisper's defaults on the same model and files."""

import re
import time

import numpy as np
from faster_whisper import WhisperModel
from rapidfuzz.distance import Levenshtein
from text_to_num import alpha2digit

from assistant.session.hearing import transcriber
from assistant.session.settings import load_settings
from assistant.voice.sound import join, read_sound, silence
from scripts.benchmarks.voice.corpus import commands
from scripts.benchmarks.voice.rig import spread
from tests.support.audio import default_whisper


def stock_model():
    return WhisperModel(str(default_whisper()[1]), device="cpu", compute_type="int8")


def measure(options):
    piper = spread([each for each in commands() if not each.voice.startswith("espeak")], options.size or 45)
    sets = {"Piper": [(each.text, join([silence(0.2), each.samples, silence(0.3)])) for each in piper]}
    if folder := options.recordings:
        lines = (folder / "transcripts.tsv").read_text(encoding="utf-8-sig").splitlines()
        rows = (line.split("\t") for line in lines if line.strip())
        sets["recordings"] = [(text, read_sound(folder / name)) for name, text in rows]
    model, ours = stock_model(), transcriber(load_settings(), lambda event: None)
    ways = {
        "defaults": lambda samples: " ".join(segment.text for segment in model.transcribe(samples)[0]),
        "Operate": lambda samples: ours(samples)[0],
    }
    for title, clips in sets.items():
        # Turn about, so that both meet the same load.
        rows = np.array([[_try(way, text, samples) for way in ways.values()] for text, samples in clips])
        wall, cpu, errors = rows.sum(axis=0).T
        print(f"{title}: {len(clips)} clips, {sum(len(_words(text)) for text, _ in clips)} words")
        for at, name in enumerate(ways):
            each = f"mean {wall[at] / len(clips):.3f} s, median {np.median(rows[:, at, 0]):.3f} s"
            print(f"  {name:<9} {each}, {errors[at]:.0f} word errors")
        print(f"  {wall[0] / wall[1]:.1f}x faster in all, {cpu[0] / cpu[1]:.1f}x in CPU time", flush=True)


def _try(way, text, samples):
    wall, cpu = time.perf_counter(), time.process_time()
    heard = way(samples)
    return time.perf_counter() - wall, time.process_time() - cpu, Levenshtein.distance(_words(text), _words(heard))


def _words(text):
    spelled = re.sub(r"(?<=\w)\.(?=\w)", " dot ", text.lower()).replace("ctrl", "control").replace("colour", "color")
    return alpha2digit(re.sub(r"[^\w' ]", " ", spelled), "en", 0).split()
