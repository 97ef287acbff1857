"""Real Wayland compositors without a monitor, to hand to `Stage(session=...)`."""

import os
import re
import shutil
import subprocess
import tempfile
import threading
from contextlib import closing, suppress
from pathlib import Path

from assistant.desktop.headless import PrivateSession
from assistant.desktop.linux.bus import Bus, Refused, Service
from tests.support.waiting import wait_for

CHECKED = 1 << 4


class SwaySession(PrivateSession):
    def _start(self):
        super()._start()
        # sway does not run as root, so then it runs as nobody, in a folder of that user's.
        self._runtime = runtime = Path(tempfile.mkdtemp(prefix="sway-"))
        (runtime / "config").write_text("xwayland disable\nswaybg_command -\noutput * resolution 1280x800\n")
        as_user = []
        if os.geteuid() == 0:
            shutil.chown(runtime, "nobody")
            as_user = ["--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        self.environment |= {"SWAYSOCK": str(runtime / "ipc"), "XDG_CURRENT_DESKTOP": "sway"}
        own = ("WLR_BACKENDS=headless", "WLR_RENDERER=pixman", f"XDG_RUNTIME_DIR={runtime}", f"HOME={runtime}")
        command = ("setpriv", *as_user, "env", "-C", "/", *own, "sway", "-c", str(runtime / "config"))
        self.spawn(*command, ready=(runtime / "ipc").exists)
        self.environment["WAYLAND_DISPLAY"] = str(runtime / "wayland-1")

    def __exit__(self, *_):
        super().__exit__()
        shutil.rmtree(self._runtime, ignore_errors=True)


class GnomeSession(PrivateSession):
    """Mutter, PipeWire and GNOME's own portal."""

    def _start(self):
        runtime = Path(self.environment["XDG_RUNTIME_DIR"])
        self.environment |= {
            "XDG_CURRENT_DESKTOP": "GNOME",
            "XDG_SESSION_TYPE": "wayland",
            "WAYLAND_DISPLAY": "wayland-0",
            "GSK_RENDERER": "cairo",
            # Nothing here may go looking for the machine's own services.
            "DBUS_SYSTEM_BUS_ADDRESS": self.environment["DBUS_SESSION_BUS_ADDRESS"],
        }
        super()._start()
        self.spawn("pipewire", ready=(runtime / "pipewire-0").exists)
        self.spawn("wireplumber", ready=lambda: True)
        mutter = ("mutter", "--headless", "--wayland", "--sm-disable", "--virtual-monitor", "1280x800")
        self.spawn(*mutter, ready=lambda: self._has("org.gnome.Mutter.RemoteDesktop"))
        log = self.folder / "mutter.log"
        self.environment["DISPLAY"] = wait_for(lambda: re.search(r"public X11 display (:\d+)", log.read_text()))[1]
        self.environment["XAUTHORITY"] = str(next(runtime.glob(".mutter-Xwaylandauth.*")))
        self.consents = True
        self._ended = threading.Event()
        self._user = threading.Thread(target=self._answer_dialogs, daemon=True)
        self._user.start()

    def __exit__(self, *_):
        if hasattr(self, "_user"):
            self._ended.set()
            self._user.join()
        super().__exit__()

    def _answer_dialogs(self):
        """The user's part in the portal's dialog, done through accessibility."""
        with closing(Bus(self.environment["DBUS_SESSION_BUS_ADDRESS"])) as session:
            (address,) = session.call(Service("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus"), "GetAddress")
        with closing(Bus(address)) as bus:
            while not self._ended.wait(0.5):
                with suppress(Refused):
                    controls = dict(_controls(bus, "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"))
                    if {"switch", "Share", "Cancel"} <= set(controls):
                        states = bus.call(Service(*controls["switch"], "org.a11y.atspi.Accessible"), "GetState")
                        name = ("Share" if states[0][0] & CHECKED else "switch") if self.consents else "Cancel"
                        bus.call(Service(*controls[name], "org.a11y.atspi.Action"), "DoAction", "i", 0)

    def _has(self, name):
        ask = ("--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner", f"string:{name}")
        return b"true" in subprocess.check_output(["dbus-send", "--print-reply", *ask], env=self.environment)


def _controls(bus, name, path):
    node = Service(name, path, "org.a11y.atspi.Accessible")
    role, called = bus.call(node, "GetRoleName")[0], bus.get(node, "Name")
    if role in ("switch", "button"):
        yield "switch" if role == "switch" else called.rpartition(" ")[2], (name, path)
    elif role != "application" or called == "xdg-desktop-portal-gnome":
        for child in bus.call(node, "GetChildren")[0]:
            yield from _controls(bus, *child)
