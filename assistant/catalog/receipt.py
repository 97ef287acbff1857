"""The record of a finished download or conversion, which tells a whole model from a damaged one without the network."""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

RECEIPT = ".receipt.json"
_VERSION = 1


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_receipt(folder: Path, digests: dict[str, str]) -> None:
    for name in digests:  # or a power cut could leave the receipt without the bytes
        with (folder / name).open("rb+") as written:
            os.fsync(written.fileno())
    files = {name: [*_stamp(folder / name), sha256] for name, sha256 in digests.items()}
    with NamedTemporaryFile("w", dir=folder, prefix=RECEIPT, delete=False) as file:
        json.dump({"version": _VERSION, "files": files}, file)
    os.replace(file.name, folder / RECEIPT)


def discard_damaged(folder: Path) -> None:
    """Read every byte, and so find what a failing disk or a power cut changed without a trace."""
    for name, (_, sha256) in _recorded(folder).items():
        with suppress(OSError):
            if digest(folder / name) != sha256:
                (folder / name).unlink()


def audit(folder: Path) -> tuple[dict[str, str], bool]:
    """The digests of the files that are still as they were written, and whether that is all of them."""
    recorded, sound, touched = _recorded(folder), {}, False
    for name, (stamp, sha256) in recorded.items():
        with suppress(OSError):
            now = _stamp(folder / name)
            # Reading gigabytes takes seconds, so only a file that was written to since is read again.
            if now == stamp or (now[0] == stamp[0] and digest(folder / name) == sha256):
                sound[name] = sha256
                touched |= now != stamp
    whole = bool(sound) and len(sound) == len(recorded)
    if whole and touched:
        with suppress(OSError):  # a read-only cache still works
            write_receipt(folder, sound)
    return sound, whole


def _recorded(folder: Path) -> dict[str, tuple[tuple[int, int], str]]:
    try:
        files = json.loads((folder / RECEIPT).read_bytes())["files"]
        return {Path(name).name: ((size, time), sha256) for name, (size, time, sha256) in files.items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
