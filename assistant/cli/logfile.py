"""The log file. Nothing is logged to the terminal, which belongs to the TUI or to JSON."""

from __future__ import annotations

import io
import logging
import os
from logging.handlers import RotatingFileHandler

from assistant.core.settings import Settings


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> io.TextIOWrapper:
        os.makedirs(os.path.dirname(self.baseFilename), mode=0o700, exist_ok=True)
        return open(self.baseFilename, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600))


def start_log(settings: Settings) -> None:
    handler = _PrivateFile(settings.folders.logs / "operate.log", maxBytes=2_000_000, backupCount=1, delay=True)
    logging.raiseExceptions = False  # a full disk is no reason for a traceback
    # Libraries log what they hear, read and say below the warning level, so only our own loggers go lower.
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True)
    logging.getLogger("assistant").setLevel(settings.log_level.upper())
    logging.captureWarnings(True)
