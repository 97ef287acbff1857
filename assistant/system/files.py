"""Files and folders, with errors that a user can act on."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from assistant.core.errors import ActionFailed, NotFound, explained


@contextmanager
def _explained(doing: str, path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise NotFound(f"{path} does not exist. Check its name and folder.") from None
    except (OSError, ValueError) as error:
        raise ActionFailed(f"I cannot {doing} {path}: {explained(error, 'Choose another name or folder')}") from None


def check_exists(path: Path) -> None:
    with _explained("reach", path):
        path.lstat()


def check_writable(path: Path) -> None:
    with _explained("write", path):
        if not str(path).isprintable():
            raise ValueError("its name holds a control character")
        if path.is_dir():
            raise ValueError("it is a folder")
        if not path.parent.is_dir():
            raise ActionFailed(f"The folder {path.parent} does not exist. Create it first, or name another.")


def make_folder(path: Path) -> bool:
    """False if it was there already."""
    with _explained("create", path):
        existed = path.is_dir()
        path.mkdir(parents=True, exist_ok=True)
        return not existed


def write(path: Path, content: bytes) -> None:
    """Whole or not at all, so that a full disk or a power cut does not cost the old file."""
    real = path.resolve()
    draft = real.with_name(f".operate-{os.getpid()}.part")
    with _explained("write", path):
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


def read(path: Path, most: int) -> str:
    with _explained("read", path):
        if path.exists() and not path.is_file():
            raise ValueError("it is not a file")
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(most)


def names_in(folder: Path) -> list[str]:
    with _explained("list", folder):
        return sorted((name for name in os.listdir(folder) if not name.startswith(".")), key=str.casefold)


def trash(path: Path) -> None:
    from send2trash import send2trash

    with _explained("move to the trash", path):
        send2trash(path)
