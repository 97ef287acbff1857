"""How each model did in its trial on this machine."""

from __future__ import annotations

import json
from pathlib import Path
from urllib.parse import quote

from assistant.core.settings import Folders

_VERSION = 1


def passes(hits: int, tries: int) -> bool:
    return 3 * hits >= 2 * tries


def keep_score(model: str, hits: int, tries: int, folders: Folders) -> None:
    file = _file(model, folders)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"version": _VERSION, "model": model, "hits": hits, "tries": tries}), "utf-8")


def scored_badly(model: str, folders: Folders) -> bool:
    """A model that was never tried has not. One whose score cannot be read may have."""
    try:
        score = json.loads(_file(model, folders).read_bytes())
        return not passes(score["hits"], score["tries"])
    except FileNotFoundError:
        return False
    except (OSError, ValueError, LookupError, TypeError):
        return True


def _file(model: str, folders: Folders) -> Path:
    return folders.data / "trials" / f"{quote(model.lower(), safe='')[-200:]}.json"
