"""One instance for each desktop, and the way `operate stop` reaches it."""

from __future__ import annotations

import os
import stat
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Client, Listener
from pathlib import Path

from assistant.core.errors import Unavailable

_STOP, _CLOSE = b"stop", b"close"


@contextmanager
def sole_instance(desktop: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(_folder() / f"{desktop}.lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise Unavailable("Operate is already running on this desktop. Use that one, or quit it first.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def hearing_stops(desktop: str, stop: Callable[[], None]) -> Iterator[None]:
    """Only for the holder of `sole_instance`, since it clears away what a killed one left."""
    marker = _folder() / f"{desktop}.stop"
    marker.unlink(missing_ok=True)
    with Listener(_address(marker)) as listener:
        if sys.platform == "win32":
            marker.touch()
        thread = threading.Thread(target=_serve, args=(listener, stop), name="stop-listener", daemon=True)
        thread.start()
        try:
            yield
        finally:
            if _send(marker, _CLOSE):
                thread.join()


def stop_all() -> int:
    """Stop whatever this user's instances are doing. Gives how many there are."""
    return sum(_send(marker, _STOP) for marker in _folder().glob("*.stop"))


def _serve(listener: Listener, stop: Callable[[], None]) -> None:
    while True:
        with suppress(EOFError, ConnectionError), listener.accept() as connection:
            message = connection.recv_bytes(16) if connection.poll(1) else b""
            if message == _STOP:
                stop()
            connection.send_bytes(b"done")
            if message == _CLOSE:
                return


def _send(marker: Path, message: bytes) -> bool:
    try:
        with Client(_address(marker)) as connection:
            connection.send_bytes(message)
            return connection.poll(5)
    except OSError:  # its instance was killed
        return False


def _address(marker: Path) -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\operate-{os.getlogin()}-{marker.stem}"
    return str(marker)


def _folder() -> Path:
    """Nobody else may enter it, so nobody else can stop this user's assistant or pose as it."""
    if sys.platform == "win32":
        folder = Path(tempfile.gettempdir(), "operate")  # inside the user's profile
        folder.mkdir(exist_ok=True)
    else:
        folder = Path(tempfile.gettempdir(), f"operate-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        if status.st_uid != os.getuid() or stat.S_IMODE(status.st_mode) & 0o077 or not stat.S_ISDIR(status.st_mode):
            raise Unavailable(f"{folder} is open to other users. Remove it, or set TMPDIR to a folder of your own.")
    return folder
