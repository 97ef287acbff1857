"""Giving freed memory back. glibc keeps what lies between blocks in use, and over a day that only grows."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

_SECONDS = 30.0  # the next objective has to fault those pages in again, so not after each one


async def trim_while_idle(busy: Callable[[], bool]) -> None:
    await asyncio.sleep(_SECONDS)
    import ctypes
    import platform

    while platform.libc_ver()[0] == "glibc":
        if idle := not busy():
            await asyncio.to_thread(ctypes.CDLL(None).malloc_trim, 0)
        await asyncio.sleep(_SECONDS if idle else 1)
