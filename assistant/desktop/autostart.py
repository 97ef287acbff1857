"""Starting to listen at login, by the means that each platform's own settings show and can switch off."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from assistant.core.errors import ActionFailed

ARGUMENTS = ("--voice", "--json")  # there is no terminal at login; the status strip shows what goes on


def location(environment: Mapping[str, str] = os.environ) -> Path:
    return _launcher(environment)[0]


def enable(environment: Mapping[str, str] = os.environ) -> Path:
    path, content = _launcher(environment)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise ActionFailed(f"{path} cannot be written ({error.strerror}). Check the folder's permissions.") from None
    return path


def disable(environment: Mapping[str, str] = os.environ) -> None:
    path = location(environment)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise ActionFailed(f"{path} cannot be removed ({error.strerror}). Check the folder's permissions.") from None


def _launcher(environment: Mapping[str, str]) -> tuple[Path, bytes]:
    # -P keeps a folder called "assistant" in the user's home from being run in our place.
    command = [sys.executable, "-P", "-m", "assistant", *ARGUMENTS]
    if sys.platform == "win32":
        line = " ".join(['"' + command[0].replace("%", "%%") + '"', *command[1:]])
        startup = Path(environment["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Startup")
        return startup / "Operate.cmd", f'@chcp 65001 >nul\r\n@start "Operate" /min {line}\r\n'.encode()
    elif sys.platform == "darwin":  # noqa: RET505 - mypy skips another platform's branch only in this form
        import plistlib

        agent = {"Label": "operate", "ProgramArguments": command, "RunAtLoad": True}
        return Path(environment["HOME"], "Library/LaunchAgents/operate.plist"), plistlib.dumps(agent)
    else:
        from assistant.desktop.linux.entries import folders, join_command

        # Sessions keep what a program prints in their journal, and the events hold what was said.
        silent = join_command(["sh", "-c", 'exec "$@" >/dev/null', "operate", *command])
        entry = f"[Desktop Entry]\nType=Application\nName=Operate\nComment=Voice control\nExec={silent}\n"
        return folders(environment, "CONFIG")[0] / "autostart" / "operate.desktop", entry.encode()
