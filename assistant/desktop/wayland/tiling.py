"""The windows of sway and Hyprland, through each one's own socket."""

from __future__ import annotations

import json
import os
import socket
import struct
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from assistant.core.actions import Arrangement
from assistant.core.errors import ActionFailed, Unavailable
from assistant.core.geometry import Box
from assistant.core.windows import Window, WindowKind
from assistant.desktop.coordinates import CoordinateMap
from assistant.desktop.linux.applications import LinuxApplications

assert sys.platform == "linux"

EMPTY_WORKSPACE = "desktop"


class Sway:
    _COMMANDS: Mapping[Arrangement, str] = {
        Arrangement.CLOSE: "kill",
        Arrangement.MINIMIZE: "move scratchpad",
        Arrangement.MAXIMIZE: "focus, fullscreen enable",
        Arrangement.RESTORE: "focus, fullscreen disable",
        Arrangement.SNAP_LEFT: "fullscreen disable, floating disable, move left",
        Arrangement.SNAP_RIGHT: "fullscreen disable, floating disable, move right",
    }

    def __init__(self, environment: Mapping[str, str], applications: LinuxApplications) -> None:
        self._path = environment["SWAYSOCK"]
        self._applications = applications

    def windows(self, coordinates: CoordinateMap) -> list[Window]:
        found = list(self._walk(self._ask(4), coordinates, floating=False))
        return _with_dialogs([each for each, _ in sorted(found, key=lambda pair: (not pair[0].visible, -pair[1]))])

    def activate(self, window: Window) -> None:
        self._command(f"[con_id={window.id}] focus")

    def arrange(self, window: Window, how: Arrangement) -> None:
        self._command(f"[con_id={window.id}] {self._COMMANDS[how]}")

    def show_desktop(self) -> None:
        self._command(f"workspace {EMPTY_WORKSPACE}")

    def _walk(self, node: Any, coordinates: CoordinateMap, floating: bool) -> Iterator[tuple[Window, int]]:
        """Windows with their layer, the last focused first."""
        order = {child: index for index, child in enumerate(node.get("focus", []))}
        for child in sorted(node["floating_nodes"] + node["nodes"], key=lambda child: order.get(child["id"], 0)):
            yield from self._walk(child, coordinates, floating or child["type"] == "floating_con")
        if node.get("pid"):
            outer, inner = (
                Box(0, 0, node[name]["width"], node[name]["height"]).moved(node[name]["x"], node[name]["y"])
                for name in ("rect", "window_rect")
            )
            # sway measures the content from the title bar, and the frame from below it.
            inner = inner.moved(outer.left, outer.top - (inner.top if node["border"] == "normal" else 0))
            classes = [node.get("app_id") or node.get("window_properties", {}).get("class") or ""]
            title, full = node.get("name") or "", bool(node["fullscreen_mode"])
            application, purpose = self._applications.identify(classes, node["pid"], title)
            window = Window(
                id=node["id"],
                title=title,
                application=application,
                box=coordinates.box_to_picture(inner),
                kind=WindowKind.DIALOG if floating else WindowKind.NORMAL,
                purpose=purpose,
                pid=node["pid"],
                frame=coordinates.box_to_picture(outer.union(inner)),
                focused=node["focused"],
                visible=node["visible"],
                maximized=full,
            )
            yield window, full + 2 * floating

    def _command(self, command: str) -> None:
        if errors := [reply.get("error") for reply in self._ask(0, command) if not reply["success"]]:
            raise ActionFailed(f"sway could not do that ({errors[0]}). Check that the window is still open.")

    def _ask(self, kind: int, payload: str = "") -> Any:
        magic, header = b"i3-ipc", struct.Struct("=6sII")
        reply = _exchange(self._path, header.pack(magic, len(payload), kind) + payload.encode(), header)
        return json.loads(reply.decode(errors="replace"))


class Hyprland:
    _COMMANDS: Mapping[Arrangement, tuple[str, ...]] = {
        Arrangement.CLOSE: ("closewindow {}",),
        Arrangement.MINIMIZE: ("movetoworkspacesilent special:minimized,{}",),
        Arrangement.MAXIMIZE: ("focuswindow {}", "fullscreenstate 1 -1"),
        Arrangement.RESTORE: ("focuswindow {}", "fullscreenstate 0 0"),
        Arrangement.SNAP_LEFT: ("focuswindow {}", "movewindow l"),
        Arrangement.SNAP_RIGHT: ("focuswindow {}", "movewindow r"),
    }

    def __init__(self, environment: Mapping[str, str], applications: LinuxApplications) -> None:
        instance = environment["HYPRLAND_INSTANCE_SIGNATURE"]
        self._path = os.path.join(environment.get("XDG_RUNTIME_DIR", ""), "hypr", instance, ".socket.sock")
        self._applications = applications

    def windows(self, coordinates: CoordinateMap) -> list[Window]:
        clients, monitors, active = (
            json.loads(self._ask(f"j/{what}")) for what in ("clients", "monitors", "activewindow")
        )
        shown = {monitor[kind]["id"] for monitor in monitors for kind in ("activeWorkspace", "specialWorkspace")}
        clients.sort(key=lambda each: (not each["floating"], not each["fullscreen"], each["focusHistoryID"]))
        windows = []
        for client in (client for client in clients if client["mapped"]):
            application, purpose = self._applications.identify([client["class"]], client["pid"], client["title"])
            window = Window(
                id=int(client["address"], 16),
                title=client["title"],
                application=application,
                box=coordinates.box_to_picture(Box(0, 0, *client["size"]).moved(*client["at"])),
                kind=WindowKind.DIALOG if client["floating"] else WindowKind.NORMAL,
                purpose=purpose,
                pid=client["pid"],
                focused=client["address"] == active.get("address"),
                visible=client["workspace"]["id"] in shown and not client["hidden"],
                maximized=bool(client["fullscreen"]),
            )
            windows.append(window)
        return _with_dialogs(windows)

    def activate(self, window: Window) -> None:
        self._dispatch(f"focuswindow address:{window.id:#x}")

    def arrange(self, window: Window, how: Arrangement) -> None:
        if how is Arrangement.MAXIMIZE and window.maximized:  # asking twice would undo it
            return
        for command in self._COMMANDS[how]:
            self._dispatch(command.format(f"address:{window.id:#x}"))

    def show_desktop(self) -> None:
        self._dispatch("workspace empty")

    def _dispatch(self, command: str) -> None:
        if (reply := self._ask(f"dispatch {command}")) != "ok":
            raise ActionFailed(f"Hyprland could not do that ({reply}). Check that the window is still open.")

    def _ask(self, command: str) -> str:
        return _exchange(self._path, command.encode()).decode(errors="replace").strip()


def _with_dialogs(windows: list[Window]) -> list[Window]:
    """Neither names a window's parent, but both float dialogs: one that floats over its own program's window is one."""
    settled = []
    for index, window in enumerate(windows):
        behind = (each.id for each in windows[index + 1 :] if each.pid == window.pid and each.visible)
        parent = next(behind, None) if window.kind is WindowKind.DIALOG else None
        settled.append(replace(window, kind=WindowKind.DIALOG if parent else WindowKind.NORMAL, parent=parent))
    return settled


def _exchange(path: str, request: bytes, header: struct.Struct | None = None) -> bytes:
    """The reply is as long as its header says, or else ends with the connection."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(10)
            connection.connect(path)
            connection.sendall(request)
            with connection.makefile("rb") as reply:
                return reply.read(header.unpack(reply.read(header.size))[1] if header else -1)
    except (OSError, struct.error):
        raise Unavailable(f"The compositor does not answer at {path}. Start Operate again in a desktop.") from None
