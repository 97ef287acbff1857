"""Whether the screen is locked, as the screen saver, the login manager or a locker's window shows it."""

from __future__ import annotations

import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from assistant.core.errors import Unavailable
from assistant.core.windows import Window, WindowKind
from assistant.desktop.linux import processes

if TYPE_CHECKING:
    from assistant.desktop.linux.bus import Bus

ANSWER_SECONDS = 1.0
_SAVERS = [f"org.{maker}.ScreenSaver" for maker in ("freedesktop", "gnome", "xfce", "mate", "cinnamon")]
_WAYLAND_LOCKERS = ("swaylock", "hyprlock", "gtklock", "waylock")
_LOCKERS = re.compile(r"(i3|s|x|a|xtr|xsecure)lock|light-locker|kscreenlocker.*|.*screensaver(-.*)?", re.IGNORECASE)


def is_locker(window: Window) -> bool:
    return window.visible and window.kind is WindowKind.POPUP and bool(_LOCKERS.fullmatch(window.application))


def locker_runs() -> bool:
    """The lockers of wlroots desktops have no window to see and tell no bus. They run only while they lock."""
    return any(processes.program(pid) in _WAYLAND_LOCKERS for pid in processes.of_this_user())


class LockProbe:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._buses: dict[str, Bus] = {}
        self._lock = threading.Lock()

    def locked(self) -> bool:
        return self._saver_is_active() or self._login_is_locked()

    def close(self) -> None:
        with self._lock:
            while self._buses:
                self._buses.popitem()[1].close()

    def _saver_is_active(self) -> bool:
        if not (address := self._environment.get("DBUS_SESSION_BUS_ADDRESS")):
            return False
        from assistant.desktop.linux.bus import Service

        for name in _SAVERS:
            with suppress(Unavailable):
                if self._bus(address).call(Service.named(name), "GetActive", start=False, timeout=ANSWER_SECONDS)[0]:
                    return True
        return False

    def _login_is_locked(self) -> bool:
        if not self._environment.get("XDG_SESSION_ID"):
            return False
        from assistant.desktop.linux.bus import Service

        address = self._environment.get("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=/run/dbus/system_bus_socket")
        login = "org.freedesktop.login1"
        session = Service(login, "/org/freedesktop/login1/session/auto", f"{login}.Session")
        with suppress(Unavailable):
            return bool(self._bus(address).get(session, "LockedHint", start=False, timeout=ANSWER_SECONDS))
        return False

    def _bus(self, address: str) -> Bus:
        from assistant.desktop.linux.bus import Bus

        with self._lock:
            if address not in self._buses:
                self._buses[address] = Bus(address)
            return self._buses[address]
