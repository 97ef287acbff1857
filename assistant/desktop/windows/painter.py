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
        from PIL import Image, ImageWin

        if self._thread is None:
            made: Future[dict[Layer, int]] = Future()
            self._thread = threading.Thread(target=_own_windows, args=(made,), name="overlay", daemon=True)
            self._thread.start()
            self._windows = made.result()
        keyed = Image.new("RGB", image.size, _CLEAR)
        keyed.paste(image, mask=image)
        window, screen = self._windows[layer], win32gui.GetDC(0)
        canvas, bitmap = win32gui.CreateCompatibleDC(screen), win32gui.CreateCompatibleBitmap(screen, *image.size)
        try:
            win32gui.SelectObject(canvas, int(bitmap))
            ImageWin.Dib(keyed).expose(ImageWin.HDC(canvas))
            key, unblended = win32api.RGB(*_CLEAR), (0, 0, 255, 0)
            win32gui.UpdateLayeredWindow(
                window, screen, (box.left, box.top), image.size, canvas, (0, 0), key, unblended, win32con.ULW_COLORKEY
            )
        finally:
            win32gui.DeleteDC(canvas)
            win32gui.DeleteObject(bitmap)
            win32gui.ReleaseDC(0, screen)
        in_place = win32con.SWP_NOMOVE | win32con.SWP_NOSIZE | win32con.SWP_NOACTIVATE
        win32gui.SetWindowPos(window, win32con.HWND_TOPMOST, 0, 0, 0, 0, in_place | win32con.SWP_SHOWWINDOW)

    def hide(self, layer: Layer) -> None:
        if window := self._windows.get(layer):
            win32gui.ShowWindow(window, win32con.SW_HIDE)

    def close(self) -> None:
        thread, self._thread, self._windows = self._thread, None, {}
        if thread and thread.native_id:
            win32api.PostThreadMessage(thread.native_id, win32con.WM_QUIT, 0, 0)  # its windows end with it
            thread.join()


def _own_windows(made: Future[dict[Layer, int]]) -> None:
    try:
        shape = (win32con.WS_POPUP, 0, 0, 1, 1, 0, 0, 0, None)
        made.set_result(
            {each: win32gui.CreateWindowEx(_STYLE, "STATIC", "Operate", *shape) for each in get_args(Layer)}
        )
    except win32gui.error as error:
        made.set_exception(error)
    else:
        win32gui.PumpMessages()
