"""Which model plays which role. Roles that name the same model share one loaded copy."""

from __future__ import annotations

import threading
from enum import StrEnum

from assistant.core.events import Emit
from assistant.core.settings import Settings
from assistant.core.stop import Stop
from assistant.inference.choice import open_model
from assistant.inference.protocol import Model


class Part(StrEnum):
    ORCHESTRATOR = "orchestrator"
    OPERATOR = "operator"
    PROGRAMMER = "programmer"
    GROUNDER = "grounder"


class Cast:
    def __init__(self, settings: Settings, emit: Emit) -> None:
        self._settings, self._emit = settings, emit
        self._models: dict[str, Model] = {}
        self._lock = threading.Lock()

    def model(self, part: Part, stop: Stop) -> Model:
        """It may not be loaded yet. Without a grounder of its own, the operator points."""
        planner = self._settings.planner
        name = getattr(planner, part) or (planner.operator if part is Part.GROUNDER else "") or self._settings.model
        with self._lock:
            if name not in self._models:
                self._models[name] = open_model(name, self._settings, self._emit, stop)
            return self._models[name]

    def close(self) -> None:
        for model in list(self._models.values()):
            model.close()
