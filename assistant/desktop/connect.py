"""Opening the desktop that an environment describes. The only place that asks which platform this is."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from contextlib import closing

from assistant.core.errors import Unavailable
from assistant.desktop.protocol import Desktop


def open_desktop(environment: Mapping[str, str] | None = None) -> Desktop:
    variables = dict(os.environ if environment is None else environment)
    if sys.platform == "win32":
        from assistant.desktop.windows.desktop import WindowsDesktop

        return WindowsDesktop(variables)
    elif sys.platform == "darwin":  # noqa: RET505 - mypy skips another platform's branch only in this form
        from assistant.desktop.macos.desktop import MacDesktop

        return MacDesktop(variables)
    else:
        return _open_linux(variables)


def _open_linux(environment: dict[str, str]) -> Desktop:
    if sys.platform == "linux" and environment.get("WAYLAND_DISPLAY") and not _names_an_x_server(environment):
        from assistant.desktop.wayland.desktop import WaylandDesktop

        return WaylandDesktop(environment)
    if not environment.get("DISPLAY"):
        raise Unavailable("No display was found. Run this inside a desktop session, or use --headless.")
    from assistant.desktop.x11.desktop import X11Desktop

    environment.pop("WAYLAND_DISPLAY", None)  # or programs would open there
    return X11Desktop(environment)


def _names_an_x_server(environment: dict[str, str]) -> bool:
    """Under xvfb-run in a Wayland session, the user's real desktop is the last thing that they want driven."""
    if not environment.get("DISPLAY"):
        return False
    from assistant.desktop.x11.connection import Connection

    with closing(Connection(environment)) as connection:
        return not connection.is_xwayland()
