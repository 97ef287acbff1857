"""A user's own detector of controls: a YOLO model (v5, v8 or later) exported to ONNX."""

from __future__ import annotations

import ast
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from assistant.core.errors import UsageError
from assistant.core.geometry import Box
from assistant.core.screen import Element, Role, Source
from assistant.core.windows import Pixels
from assistant.sight.runtime import THREADS, open_model

_LEAST_SCORE = 0.25
_USUAL_SIDE = 640  # for a model that takes any size
_ROLES = {role.value: role for role in Role}


class Detector:
    def __init__(self, path: Path) -> None:
        self._path = path

    def find(self, pixels: Pixels) -> list[Element]:
        """A class named for a role gives that role; any other class name is the name of an icon."""
        session, names = self._model
        feed = session.get_inputs()[0]
        height, width = (side if isinstance(side, int) else _USUAL_SIDE for side in feed.shape[2:])
        scale = min(width / pixels.shape[1], height / pixels.shape[0])
        size = max(1, round(pixels.shape[1] * scale)), max(1, round(pixels.shape[0] * scale))
        canvas = np.full((height, width, 3), 114, np.uint8)
        canvas[: size[1], : size[0]] = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)[..., 2::-1]
        planes = (canvas.transpose(2, 0, 1)[np.newaxis] / 255).astype(np.float16 if "16" in feed.type else np.float32)
        spans, scores, classes = _decode(session.run(None, {feed.name: planes})[0][0].astype(np.float32), len(names))
        found = []
        for index in cv2.dnn.NMSBoxes(spans.tolist(), scores.tolist(), _LEAST_SCORE, 0.45):
            x, y, w, h = (spans[index] / scale).tolist()
            name = str(names.get(int(classes[index]), "icon")).replace("_", " ")
            role = _ROLES.get(name.lower())
            box = Box(round(x), round(y), round(x + w), round(y + h))
            score = round(float(scores[index]), 3)
            found.append(Element("" if role else name, role or Role.ICON, box, score, Source.DETECTOR))
        return found

    @cached_property
    def _model(self) -> tuple[Any, dict[int, str]]:
        problem = f"{self._path} is not a YOLO model in ONNX. Export one with format=onnx, or empty sight.detector."
        if not self._path.is_file():
            raise UsageError(f"There is no detector at {self._path}. Correct sight.detector, or empty it.")
        try:
            session = open_model(self._path, THREADS)
            names = dict(ast.literal_eval(session.get_modelmeta().custom_metadata_map.get("names", "{}")))
        except Exception as error:  # ONNX Runtime's errors share no other base
            raise UsageError(problem) from error
        if len(session.get_inputs()[0].shape) != 4 or len(session.get_outputs()[0].shape) != 3:
            raise UsageError(problem)
        return session, names


def _decode(output: Any, classes: int) -> tuple[Any, Any, Any]:
    """Boxes as left, top, width and height, with their scores and classes, from any of the three usual layouts."""
    if output.shape[1] == 6 and output.shape[0] <= 1000 and output.shape[0] != 4 + classes:  # suppressed already
        corners = output[:, :4]
        return np.hstack((corners[:, :2], corners[:, 2:] - corners[:, :2])), output[:, 4], output[:, 5]
    if output.shape[0] < output.shape[1]:  # a column for each box
        rows, odds = output.T, output.T[:, 4:]
    else:  # a row for each box, with the odds that it holds anything
        rows, odds = output, output[:, 5:] * output[:, 4:5]
    return np.hstack((rows[:, :2] - rows[:, 2:4] / 2, rows[:, 2:4])), odds.max(axis=1), odds.argmax(axis=1)
