"""The one reader of the TOML that users write: settings, commands and skills."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from assistant.core.errors import UsageError

MAX_FILE_BYTES = 5_000_000


def parse_toml(content: bytes, path: Path) -> dict[str, Any]:
    if len(content) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is larger than {MAX_FILE_BYTES // 1_000_000} MB. Check that it is the right file.")
    try:
        text = content.decode("utf-8-sig")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML: {error}{_look_alike(text, error)}. Correct it there.") from None
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply. Check that it is the right file.") from None


def _look_alike(text: str, error: ValueError) -> str:
    """A no-break space or a curly quote, pasted from a page, cannot be told from the real thing by eye."""
    if not (place := re.search(r"line (\d+), column (\d+)", str(error))):
        return ""
    character = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
    return "" if character.isascii() else f", where it has a {unicodedata.name(character, 'stray character').lower()}"
