"""The installed font that has a character, by way of fontconfig."""

from __future__ import annotations

import subprocess
from functools import cache

_found: list[tuple[str, list[range]]] = []


@cache
def font_for(character: str) -> str | None:
    code = ord(character)
    for path, covered in _found:
        if any(code in span for span in covered):
            return path
    pattern = f"sans-serif:bold:color=false:charset={code:x}"
    try:
        match = subprocess.run(["fc-match", "-f", "%{file}\n%{charset}", pattern], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    path, _, charset = match.stdout.decode().partition("\n")
    spans = (span.split("-") for span in charset.split())
    _found.append((path, [range(int(span[0], 16), int(span[-1], 16) + 1) for span in spans]))
    return path or None
