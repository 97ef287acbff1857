"""The few facts about a window's process that are needed on every look, straight from /proc for speed."""

from __future__ import annotations

import os
from contextlib import suppress


def program(pid: int) -> str:
    try:
        return os.path.basename(os.readlink(f"/proc/{pid}/exe"))
    except OSError:
        return _read(pid, "comm").strip()


def session(pid: int) -> int | None:
    return int(fields[3]) if (fields := _status(pid)) else None


def hosts_terminal(pid: int) -> bool:
    """Whether a child of it runs on a terminal of its own, which is what makes a terminal emulator."""
    own = _status(pid)[4:5]
    children = map(int, _read(pid, f"task/{pid}/children").split())
    return any(_status(child)[4:5] not in (own, ["0"], []) for child in children)


def activity(pid: int) -> str | None:
    """None while it runs. Asleep, a value that changes if it runs again."""
    return None if _status(pid)[:1] in (["R"], ["D"], ["T"]) else _read(pid, "schedstat")


def _status(pid: int) -> list[str]:
    """State, parent, group, session and terminal."""
    return _read(pid, "stat").rpartition(")")[2].split()[:5]


def _read(pid: int, name: str) -> str:
    with suppress(OSError), open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read().decode(errors="replace")
    return ""
