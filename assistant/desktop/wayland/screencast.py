"""The portal's video streams, read from PipeWire by GStreamer."""

from __future__ import annotations

import sys

assert sys.platform == "linux"

import os
import subprocess
import threading
from collections.abc import Mapping

from assistant.core.errors import Unavailable
from assistant.core.stop import Stop
from assistant.core.windows import Pixels
from assistant.desktop.wayland.outputs import Head, Outputs
from assistant.desktop.wayland.portal import Portal, Stream

FIRST_FRAME_SECONDS = 30.0
_PACKAGES = "gstreamer1.0-tools gstreamer1.0-pipewire gstreamer1.0-plugins-base"


def stream_of(portal: Portal, head: Head, heads: list[Head]) -> Stream:
    streams = portal.sharing().streams
    for stream in streams:
        if stream.box == head.box or len(streams) == len(heads) == 1:
            return stream
    raise Unavailable("One monitor is not shared with Operate. Start it again, and choose them all in the dialog.")


class Screencast:
    def __init__(self, portal: Portal, outputs: Outputs, environment: Mapping[str, str]) -> None:
        self._portal = portal
        self._outputs = outputs
        self._environment = environment
        self._readers: dict[int, _Reader] = {}
        self._lock = threading.Lock()

    def picture_of(self, head: Head) -> Pixels:
        import numpy as np

        node = stream_of(self._portal, head, self._outputs.read()[1]).node
        size = (head.mode[1], head.mode[0]) if head.transform & 1 else head.mode
        with self._lock:
            reader = self._readers.get(head.output)
            if reader is None or reader.ended or reader.source != (node, size):
                if reader:
                    reader.close()
                reader = self._readers[head.output] = _Reader(self._portal, node, size, self._environment)
        Stop().poll(lambda: reader.frame or reader.ended, FIRST_FRAME_SECONDS)
        if not (frame := reader.frame):
            raise Unavailable(f"The shared screen gives no picture. Check that PipeWire runs, and install {_PACKAGES}.")
        return np.frombuffer(frame, np.uint8).reshape(size[1], size[0], 4)

    def close(self) -> None:
        with self._lock:
            while self._readers:
                self._readers.popitem()[1].close()


class _Reader:
    """A compositor sends a frame only when something changed, so the newest one is the screen."""

    def __init__(self, portal: Portal, node: int, size: tuple[int, int], environment: Mapping[str, str]) -> None:
        self.source = (node, size)
        self.frame = b""
        self.ended = False
        remote = portal.open_pipewire()
        pipeline = (
            f"pipewiresrc fd={remote} path={node} always-copy=true ! queue leaky=downstream max-size-buffers=1"
            f" ! videoconvert ! videoscale ! video/x-raw,format=BGRx,width={size[0]},height={size[1]}"
            " ! fdsink sync=false"
        )
        try:
            self._process = subprocess.Popen(
                ["gst-launch-1.0", "-q", *pipeline.split()],
                env=environment,
                pass_fds=[remote],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pipesize=1 << 20,
            )
        except FileNotFoundError:
            raise Unavailable(f"Seeing this desktop needs GStreamer. Run: sudo apt install {_PACKAGES}") from None
        finally:
            os.close(remote)
        threading.Thread(target=self._read, args=[4 * size[0] * size[1]], name="screencast", daemon=True).start()

    def close(self) -> None:
        self._process.kill()

    def _read(self, length: int) -> None:
        with self._process as process:
            while process.stdout and len(frame := process.stdout.read(length)) == length:
                self.frame = frame
            self.frame, self.ended = b"", True
