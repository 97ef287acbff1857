"""Installed applications on a platform that starts a file as readily as it opens one."""

from __future__ import annotations

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from assistant.core.errors import ActionFailed, NotFound
from assistant.desktop import naming
from assistant.desktop.protocol import Application

_FRESH_SECONDS = 60.0
# Other schemes, such as ms-msdt: and shortcuts:, hand their text to programs that run it.
_SCHEMES = ("http", "https", "mailto")


class NativeApplications(ABC):
    def __init__(self) -> None:
        self._known: Sequence[naming.Known] = ()
        self._listed_at = float("-inf")

    @abstractmethod
    def _installed(self) -> Sequence[naming.Known]: ...

    @abstractmethod
    def _would_run(self, path: Path) -> bool: ...

    @abstractmethod
    def _hand_over(self, location: str) -> None: ...

    @abstractmethod
    def launch(self, application: Application, arguments: Sequence[str] = ()) -> None: ...

    def find(self, name: str) -> tuple[Application, ...]:
        return naming.find(name, self._fresh())

    def names(self) -> tuple[str, ...]:
        return tuple(sorted({known.application.name for known in self._fresh()}))

    def open(self, location: str | Path) -> None:
        # One letter before the colon is a drive.
        if isinstance(location, str) and (url := re.match(r"([a-zA-Z][a-zA-Z\d+.-]+):", location)):
            if url[1].lower() in _SCHEMES:
                self._hand_over(location)
                return
            if url[1].lower() != "file":
                raise ActionFailed(f"{url[1]} links can start programs, so they are not opened. Open it yourself.")
            from urllib.request import url2pathname

            location = url2pathname(urlsplit(location).path)
        path = Path(location).resolve()
        if not path.exists():
            raise NotFound(f"There is no file or folder at {path}. Check the name.")
        if not self._would_run(path):
            self._hand_over(str(path))
        elif _is_text(path) and (editors := self.find("text editor")):
            self.launch(editors[0], [str(path)])
        else:
            raise ActionFailed(f'{path.name} is a program, and opening it would run it. Say "run" if you mean that.')

    def _fresh(self) -> Sequence[naming.Known]:
        if time.monotonic() > self._listed_at + _FRESH_SECONDS:
            self._known, self._listed_at = self._installed(), time.monotonic()
        return self._known


def _is_text(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return b"\0" not in file.read(4096)
    except OSError:
        return False
