"""The desktop of macOS."""

from __future__ import annotations

import sys

assert sys.platform == "darwin"

from collections.abc import Mapping, Sequence

import AppKit
import ApplicationServices as AX
import mss.darwin
import Quartz

from assistant.core.actions import Arrangement
from assistant.core.errors import NotFound
from assistant.core.windows import Window, WindowKind
from assistant.desktop.coordinates import CoordinateMap, Output
from assistant.desktop.macos import permissions
from assistant.desktop.macos.applications import Bundles
from assistant.desktop.macos.input import MacInput
from assistant.desktop.macos.painter import MacPainter
from assistant.desktop.macos.toplevels import Toplevels, displays, read
from assistant.desktop.native.desktop import NativeDesktop

# A Mac's keys for what these shortcuts mean elsewhere.
_SHORTCUTS = {
    ("primary", "home"): ("primary", "up"),
    ("primary", "end"): ("primary", "down"),
    ("primary", "shift", "home"): ("primary", "shift", "up"),
    ("primary", "shift", "end"): ("primary", "shift", "down"),
}


class MacDesktop(NativeDesktop):
    def __init__(self, environment: Mapping[str, str]) -> None:
        permissions.require_desktop()
        mss.darwin.IMAGE_OPTIONS = 0  # every pixel of a Retina display, not one for each point
        source, self._panes = MacInput(self._to_picture), MacPainter()
        super().__init__(environment, source, source.hook, self._panes, _SHORTCUTS)
        self.applications = Bundles()
        self._toplevels = Toplevels()

    def _coordinates(self) -> CoordinateMap:
        outputs = []
        for display, box in displays():
            density = Quartz.CGDisplayModeGetPixelWidth(Quartz.CGDisplayCopyDisplayMode(display)) / box.width
            outputs.append(Output(box, density, scale=density))
        return CoordinateMap(outputs)

    def _native_windows(self) -> Sequence[Window]:
        return self._toplevels.windows(without_pid=self._panes.pid)

    def activate(self, window: Window) -> None:
        self._toplevels.activate(self._in_points(window))

    def arrange(self, window: Window, how: Arrangement) -> None:
        self._toplevels.arrange(self._in_points(window), how)

    def show_desktop(self) -> None:
        for window in self._native_windows():
            if window.visible and window.kind is WindowKind.NORMAL:
                self._toplevels.arrange(window, Arrangement.MINIMIZE)

    def selection(self) -> str | None:
        focused = read(AX.AXUIElementCreateSystemWide(), "AXFocusedUIElement")
        # Chrome and Electron programs answer only when they are asked directly.
        if focused is None and (pid := next((each.pid for each in self._native_windows() if each.focused), None)):
            focused = read(AX.AXUIElementCreateApplication(pid), "AXFocusedUIElement")
        text = None if focused is None else read(focused, "AXSelectedText")
        return str(text) if text else None

    def clipboard(self) -> str | None:
        text = AppKit.NSPasteboard.generalPasteboard().stringForType_(AppKit.NSPasteboardTypeString)
        return None if text is None else str(text)

    def locked(self) -> bool:
        session = Quartz.CGSessionCopyCurrentDictionary()
        return session is None or bool(session.get("CGSSessionScreenIsLocked"))

    def _in_points(self, window: Window) -> Window:
        for each in self._native_windows():
            if each.id == window.id:
                return each
        raise NotFound("That window has closed. Name another one.")
