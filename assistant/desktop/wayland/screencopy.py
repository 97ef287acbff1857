"""A monitor's pixels through wlr-screencopy."""

from __future__ import annotations

import sys

assert sys.platform == "linux"

import os

from assistant.core.errors import Unavailable
from assistant.core.windows import Pixels
from assistant.desktop.wayland.outputs import Head
from assistant.desktop.wayland.wire import Wire

SCREENCOPY = "zwlr_screencopy_manager_v1"


def copy_screen(wire: Wire, head: Head) -> Pixels:
    import numpy as np

    offers: list[tuple[int, ...]] = []
    flags: list[int] = []
    ready: list[bool] = []
    events = {0: ("uuuu", lambda *offer: offers.append(offer)), 1: ("u", flags.append)}
    endings = {2: ("", lambda: ready.append(True)), 3: ("", lambda: ready.append(False))}
    with wire.lock:
        wire.send(wire.only(SCREENCOPY), 0, frame := wire.create({**events, **endings}), 0, head.output)
        wire.wait(lambda: offers or ready)
        if offers:
            pixel_format, width, height, stride = offers[0]
            with wire.buffer((width, height), stride, pixel_format) as (buffer, file):
                wire.send(frame, 0, buffer)
                wire.wait(lambda: ready)
                wire.send(buffer, 0)
                data = os.pread(file, stride * height, 0)
        wire.send(frame, 1)
    if not ready[0]:
        raise Unavailable("The compositor gave no picture of a monitor. Switch the monitor on.")
    pixels = _as_bgra(np.frombuffer(data, np.uint8).reshape(height, stride)[:, : 4 * width], pixel_format)
    if flags and flags[0] & 1:
        pixels = pixels[::-1]
    pixels = np.rot90(pixels, -(head.transform & 3))
    return pixels[:, ::-1] if head.transform & 4 else pixels


def _as_bgra(rows: Pixels, pixel_format: int) -> Pixels:
    import numpy as np

    # The two oldest formats are numbered; the others spell their name, such as XB24 or XR30.
    name = b"XR24" if pixel_format < 2 else pixel_format.to_bytes(4, "little")
    if name[1:] not in (b"R24", b"B24", b"R30", b"B30"):
        raise Unavailable(f"The monitor's pixel format {name!r} is not supported. Set it to 8 or 10 bits a colour.")
    pixels = rows.reshape(len(rows), -1, 4)
    if name.endswith(b"30"):
        packed = np.ascontiguousarray(pixels).view(np.uint32)
        pixels = (packed >> np.array([2, 12, 22, 0], np.uint32)).astype(np.uint8)
    return pixels[..., [2, 1, 0, 3]] if name[1:2] == b"B" else pixels
