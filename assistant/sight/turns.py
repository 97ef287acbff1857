"""Waiting for a lock without becoming deaf to a stop."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from assistant.core.stop import Stop


@contextmanager
def turn(lock: threading.Lock, stop: Stop) -> Iterator[None]:
    while not lock.acquire(timeout=0.02):
        stop.check()
    try:
        yield
    finally:
        lock.release()
