"""RapidOCR's two networks, from the files in its wheel. Nothing is ever downloaded."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from assistant.core.geometry import Box
from assistant.sight.ocr.ink import Grey
from assistant.sight.runtime import THREADS, open_model

HEIGHT = 48  # of a line, as the recogniser takes it
_DETECTOR_SCALE = 0.7  # below this, it loses text of the usual size
_DETECTOR_SIDE = 2000
_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Letter:
    text: str
    x: float  # of its middle
    confidence: float


def recognise(line: Grey, stretch: float) -> list[Letter]:
    """The letters of one line, which is `stretch` times as wide when the network sees it."""
    session, alphabet = load_recogniser()
    height, width = line.shape
    steps = max(3, round(width * stretch / 8))
    shrinks = height > HEIGHT
    sized = cv2.resize(line, (steps * 8, HEIGHT), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
    plane = sized.astype(np.float32) / 127.5 - 1
    odds = session.run(None, {"x": np.stack([plane] * 3)[np.newaxis]})[0][0]
    best = odds.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    return [
        Letter(alphabet[best[start]], (start + end) / 2 * width / len(best), float(odds[start:end, best[start]].max()))
        for start, end in zip(starts.tolist(), [*starts[1:].tolist(), len(best)], strict=True)
        if best[start]
    ]


def detect(picture: Grey) -> list[Box]:
    """Lines of text on a photograph or another uneven ground."""
    scale = min(_DETECTOR_SCALE, _DETECTOR_SIDE / max(picture.shape))
    height, width = (max(32, round(side * scale / 32) * 32) for side in picture.shape)
    sized = cv2.cvtColor(cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2BGR)
    with _loading:
        detector = _detector()
    corners = detector(sized).boxes
    factor = np.array([picture.shape[1] / width, picture.shape[0] / height])
    spans = [] if corners is None else [(*(c * factor).min(axis=0), *(c * factor).max(axis=0)) for c in corners]
    return [Box(*(round(edge) for edge in span)) for span in spans]


def load_recogniser() -> tuple[Any, list[str]]:
    with _loading:
        return _recogniser()


@cache
def _recogniser() -> tuple[Any, list[str]]:
    session = open_model(_file("PP-OCRv6_rec_small.onnx"), threads=1)  # lines are read side by side instead
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _detector() -> Any:
    session = open_model(_file("PP-OCRv6_det_small.onnx"), THREADS)
    from rapidocr import EngineType
    from rapidocr.ch_ppocr_det import TextDetector

    class Options(dict[str, Any]):
        engine_type = EngineType.ONNXRUNTIME

    return TextDetector(Options(session=session, limit_type="max", limit_side_len=_DETECTOR_SIDE + 32))


def _file(name: str) -> Path:
    return Path(str(files("rapidocr") / "models" / name))
