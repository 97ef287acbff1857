"""The overlay's windows: layered, so that clicks fall through, and on a thread that answers their messages."""

from __future__ import annotations

import sys

assert sys.platform == "win32"

import threading
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import win32api
import win32con
import win32gui

from assistant.core.geometry import Box
from assistant.desktop.covering import Layer

if TYPE_CHECKING:
    from PIL.Image import Image

_CLEAR = (255, 0, 255)  # pixels of this colour are left out
_STYLE = (
    win32con.WS_EX_LAYERED
    | win32con.WS_EX_TRANSPARENT
    | win32con.WS_EX_NOACTIVATE
    | win32con.WS_EX_TOOLWINDOW
    | win32con.WS_EX_TOPMOST
)
_FONTS = {
    "": "segoeuib.ttf",
    "HANGUL": "malgun.ttf",
    "THAI": "LeelawUI.ttf",
    **dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC", "FULLWIDTH"), "msyh.ttc"),
}


class WindowsPainter:
    def __init__(self) -> None:
        self._windows: dict[Layer, int] = {}
        self._thread: threading.Thread | None = None

    @cached_property
    def fonts(self) -> dict[str, str]:
        return {script: str(Path(win32api.GetWindowsDirectory(), "Fonts", file)) for script, file in _FONTS.items()}

    def show(self, layer: Layer, image: Image, box: Box) -> None:
        if self._thread is None:
            made: Future[dict[Layer, int]] = Future()
            self._thread = threading.Thread(target=_own_windows, args=(made,), name="overlay", daemon=True)
            self._thread.start()
            self._windows = made.result()
        window = self._windows[layer]
        _set_picture(window, _bitmap(image))
        flags = win32con.SWP_NOACTIVATE | win32con.SWP_SHOWWINDOW
        win32gui.SetWindowPos(window, win32con.HWND_TOPMOST, box.left, box.top, box.width, box.height, flags)

    def hide(self, layer: Layer) -> None:
        if window := self._windows.get(layer):
            win32gui.ShowWindow(window, win32con.SW_HIDE)
            _set_picture(window, 0)

    def close(self) -> None:
        for layer in self._windows:
            self.hide(layer)
        thread, self._thread, self._windows = self._thread, None, {}
        if thread and thread.native_id:
            win32api.PostThreadMessage(thread.native_id, win32con.WM_QUIT, 0, 0)  # its windows end with it
            thread.join()


def _bitmap(image: Image) -> int:
    from PIL import Image, ImageWin

    keyed = Image.new("RGB", image.size, _CLEAR)
    keyed.paste(image, mask=image)
    screen = win32gui.GetDC(0)
    canvas = win32gui.CreateCompatibleDC(screen)
    bitmap: int = win32gui.CreateCompatibleBitmap(screen, *image.size).Detach()  # type: ignore[attr-defined]
    win32gui.SelectObject(canvas, bitmap)
    ImageWin.Dib(keyed).expose(ImageWin.HDC(canvas))
    win32gui.DeleteDC(canvas)
    win32gui.ReleaseDC(0, screen)
    return bitmap


def _set_picture(window: int, bitmap: int) -> None:
    """A static control repaints its picture by itself, but leaves the freeing of the last one to us."""
    if former := win32gui.SendMessage(window, win32con.STM_SETIMAGE, win32con.IMAGE_BITMAP, bitmap):
        win32gui.DeleteObject(former)


def _window() -> int:
    window: int = win32gui.CreateWindowEx(
        _STYLE, "STATIC", "Operate", win32con.WS_POPUP | win32con.SS_BITMAP, 0, 0, 1, 1, 0, 0, 0, None
    )
    win32gui.SetLayeredWindowAttributes(window, win32api.RGB(*_CLEAR), 255, win32con.LWA_COLORKEY)
    return window


def _own_windows(made: Future[dict[Layer, int]]) -> None:
    try:
        made.set_result({layer: _window() for layer in get_args(Layer)})
    except win32gui.error as error:
        made.set_exception(error)
    else:
        win32gui.PumpMessages()
