"""Operate: a voice-driven desktop assistant that runs wholly on your machine."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

# These libraries read their switch once, on import, whichever part imports them first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from assistant.api import Assistant, OperateError, Outcome, Status, Tool

__all__ = ["Assistant", "OperateError", "Outcome", "Status", "Tool"]


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from assistant import api

    return getattr(api, name)
