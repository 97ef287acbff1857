"""Starting a program for the user: no shell, accessibility on, and free to outlive the assistant."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence

from assistant.core.errors import ActionFailed

ACCESSIBILITY = {
    "ACCESSIBILITY_ENABLED": "1",  # Chromium and Electron
    "GNOME_ACCESSIBILITY": "1",  # Firefox
    "GTK_MODULES": "gail:atk-bridge",  # GTK 2
    "QT_ACCESSIBILITY": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
}
_WITHHELD = ("NO_AT_BRIDGE", "GTK_A11Y", "OPERATE_TOKEN", "WINDOWID", "TMUX", "TMUX_PANE")
_CHROMIUM_FAMILY = ("chromium", "google-chrome", "brave", "vivaldi", "microsoft-edge", "opera-")


def with_accessibility(argv: Sequence[str]) -> list[str]:
    if not os.path.basename(argv[0]).startswith(_CHROMIUM_FAMILY):
        return list(argv)
    # Chromium refuses to start as root with its sandbox; for anyone else that protection stays.
    as_root = ["--no-sandbox"] if sys.platform == "linux" and os.geteuid() == 0 else []
    return [argv[0], "--force-renderer-accessibility", "--no-first-run", *as_root, *argv[1:]]


def start(argv: Sequence[str], environment: Mapping[str, str], folder: str = "") -> int:
    """Gives the process id, which is also that of the session that all its children are in."""
    kept = {name: value for name, value in environment.items() if name not in _WITHHELD}
    modules = filter(None, f"{kept.get('GTK_MODULES', '')}:{ACCESSIBILITY['GTK_MODULES']}".split(":"))
    try:
        process = subprocess.Popen(
            with_accessibility(argv),
            env=kept | ACCESSIBILITY | {"GTK_MODULES": ":".join(dict.fromkeys(modules))},
            cwd=next((path for path in (folder, environment.get("HOME", "")) if os.path.isdir(path)), None),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise ActionFailed(f"{argv[0]} could not be started ({error}). Check that it is installed.") from None
    threading.Thread(target=process.wait, name="reaper", daemon=True).start()
    return process.pid
