"""What is known of the process behind a window."""

from __future__ import annotations

import sys

assert sys.platform == "win32"

from functools import lru_cache
from pathlib import Path

import pywintypes
import win32api
import win32con
import win32process
import win32security
import winerror

from assistant.desktop.windows import system


def pid_of(window: int) -> int:
    return int(win32process.GetWindowThreadProcessId(window)[1])


@lru_cache(maxsize=1024)
def program_of(pid: int, window: int) -> str:
    """Such as "notepad". The window is part of the key because process ids are soon used again."""
    try:
        process = _open(pid)
    except pywintypes.error:
        return ""
    return Path(system.file_of(int(process))).stem.lower()


def package_of(pid: int) -> str:
    try:
        process = _open(pid)
    except pywintypes.error:
        return ""
    return system.package_of(int(process))


@lru_cache(maxsize=256)
def outranks_us(window: int) -> bool:
    """Input reaches a window only from a process of its own integrity level or above."""
    try:
        return _integrity(pid_of(window)) > _integrity(win32api.GetCurrentProcessId())
    except pywintypes.error as error:
        return bool(error.winerror == winerror.ERROR_ACCESS_DENIED)


def _open(pid: int) -> int:
    """pywin32 closes a handle when its last reference goes."""
    return win32api.OpenProcess(win32con.PROCESS_QUERY_LIMITED_INFORMATION, False, pid)


def _integrity(pid: int) -> int:
    token = win32security.OpenProcessToken(_open(pid), win32con.TOKEN_QUERY)
    label, _ = win32security.GetTokenInformation(token, win32security.TokenIntegrityLevel)
    return int(label.GetSubAuthority(label.GetSubAuthorityCount() - 1))
