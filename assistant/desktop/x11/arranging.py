"""Asking the window manager to focus, move and close windows."""

from __future__ import annotations

from Xlib import X, Xutil

from assistant.core.actions import Arrangement
from assistant.core.geometry import Box
from assistant.core.windows import Window
from assistant.desktop.coordinates import CoordinateMap
from assistant.desktop.x11.connection import Connection

_FOR_THE_USER = 2  # as a pager asks, which focus-stealing prevention lets through


def activate(connection: Connection, window: Window) -> None:
    root = connection.root.id
    with connection as display:
        if not connection.numbers(root, "_NET_SUPPORTING_WM_CHECK"):
            bare = display.create_resource_object("window", window.id)
            bare.raise_window()
            bare.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
            return
        workspace = connection.numbers(window.id, "_NET_WM_DESKTOP")
        if workspace not in ([], [0xFFFFFFFF], connection.numbers(root, "_NET_CURRENT_DESKTOP")):
            connection.tell_manager(root, "_NET_CURRENT_DESKTOP", workspace[0])
        connection.tell_manager(window.id, "_NET_ACTIVE_WINDOW", _FOR_THE_USER)


def arrange(connection: Connection, coordinates: CoordinateMap, window: Window, how: Arrangement) -> None:
    match how:
        case Arrangement.CLOSE:
            connection.tell_manager(window.id, "_NET_CLOSE_WINDOW", X.CurrentTime, _FOR_THE_USER)
        case Arrangement.MINIMIZE:
            connection.tell_manager(window.id, "WM_CHANGE_STATE", Xutil.IconicState)
        case Arrangement.MAXIMIZE:
            _set_maximized(connection, window, True)
            activate(connection, window)
        case Arrangement.RESTORE:
            # A minimized window comes back as it was.
            if window.visible:
                _set_maximized(connection, window, False)
            activate(connection, window)
        case Arrangement.SNAP_LEFT | Arrangement.SNAP_RIGHT:
            _snap(connection, coordinates, window, how is Arrangement.SNAP_LEFT)


def _set_maximized(connection: Connection, window: Window, on: bool) -> None:
    both = [connection.atom(f"_NET_WM_STATE_MAXIMIZED_{axis}") for axis in ("VERT", "HORZ")]
    connection.tell_manager(window.id, "_NET_WM_STATE", int(on), *both, _FOR_THE_USER)
    if not on:
        full = connection.atom("_NET_WM_STATE_FULLSCREEN")
        connection.tell_manager(window.id, "_NET_WM_STATE", 0, full, 0, _FOR_THE_USER)


def _snap(connection: Connection, coordinates: CoordinateMap, window: Window, to_left: bool) -> None:
    area = coordinates.outputs[coordinates.index_at(window.box.center)].box
    if work := connection.numbers(connection.root.id, "_NET_WORKAREA")[:4]:
        free = area.intersection(Box(work[0], work[1], work[0] + work[2], work[1] + work[3]))
        area = free if free.area else area
    frame, shadow = (
        connection.numbers(window.id, name) or [0] * 4 for name in ("_NET_FRAME_EXTENTS", "_GTK_FRAME_EXTENTS")
    )
    left, right, top, bottom = (outer - inner for outer, inner in zip(frame, shadow, strict=True))
    x = area.left if to_left else area.center.x
    place = (x - shadow[0], area.top - shadow[2], area.width // 2 - left - right, area.height - top - bottom)
    _set_maximized(connection, window, False)
    flags = X.NorthWestGravity | 0b1111 << 8 | _FOR_THE_USER << 12
    connection.tell_manager(window.id, "_NET_MOVERESIZE_WINDOW", flags, *(value & 0xFFFFFFFF for value in place))
