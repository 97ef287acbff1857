"""The one reader of the TOML that users write: settings, commands and skills."""

from __future__ import annotations

import tomllib
from pathlib import Path
from typing import Any

from assistant.core.errors import UsageError

MAX_FILE_BYTES = 5_000_000


def parse_toml(content: bytes, path: Path) -> dict[str, Any]:
    if len(content) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is larger than {MAX_FILE_BYTES // 1_000_000} MB. Check that it is the right file.")
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except ValueError as error:
        raise UsageError(f"{path} is not valid TOML: {error}. Correct it there.") from None
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply. Check that it is the right file.") from None
