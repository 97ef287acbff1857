"""Operate: a voice-driven desktop assistant that runs wholly on your machine."""

from __future__ import annotations

import os
from importlib import import_module
from typing import TYPE_CHECKING

# These libraries read their switch once, on import, whichever part imports them first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from assistant.api import Assistant
    from assistant.core.errors import OperateError
    from assistant.core.objectives import Outcome, Status
    from assistant.planner.tools import Tool

__all__ = ["Assistant", "OperateError", "Outcome", "Status", "Tool"]
_MODULES = dict(
    zip(__all__, ("api", "core.errors", "core.objectives", "core.objectives", "planner.tools"), strict=True)
)


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"assistant.{_MODULES[name]}"), name)
