"""One connection to an X server, safe to share between threads, that fails with one clear sentence."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from Xlib import X, error
from Xlib.display import Display
from Xlib.protocol import event, request

from assistant.core.errors import DisplayClosed, Unavailable

logger = logging.getLogger(__name__)
_authority_lock = threading.Lock()


@contextmanager
def authorized(environment: Mapping[str, str]) -> Iterator[None]:
    """Both python-xlib and libxcb look for the cookie file in this process's environment, and nowhere else."""
    path = environment.get("XAUTHORITY") or os.path.join(environment.get("HOME", ""), ".Xauthority")
    with _authority_lock:
        before = os.environ.get("XAUTHORITY")
        # python-xlib complains on stdout about an empty file, and not about a missing one.
        os.environ["XAUTHORITY"] = path if os.path.isfile(path) and os.path.getsize(path) else ""
        try:
            yield
        finally:
            if before is None:
                del os.environ["XAUTHORITY"]
            else:
                os.environ["XAUTHORITY"] = before


class Connection:
    """`with connection as display:` holds it. On leaving, requests are sent and events go to `handlers`."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.name = environment["DISPLAY"]
        self.handlers: list[Callable[[Any], None]] = []
        self.lock = threading.RLock()
        self._depth = 0
        self.is_open = True
        try:
            with authorized(environment):
                # Without the prefix, python-xlib tries TCP when there is no socket.
                self._display = Display(f"unix/{self.name}" if self.name.startswith(":") else self.name)
        except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError):
            raise Unavailable(
                f"The display {self.name} cannot be opened. Check DISPLAY and XAUTHORITY, or use --headless."
            ) from None
        # python-xlib's RandR errors take the numbers of core errors, and break the parser when one of those comes.
        self._display.display.error_classes = dict(error.xerror_class)
        self._display.set_error_handler(lambda problem, _: logger.debug("X error %s", problem.code))
        self.root = self._display.screen().root
        self.fileno: int = self._display.fileno()

    def __enter__(self) -> Any:
        self.lock.acquire()
        if not self.is_open:
            self.lock.release()
            raise self.gone()
        self._depth += 1
        return self._display

    def __exit__(self, kind: object, problem: BaseException | None, traceback: object) -> None:
        try:
            if isinstance(problem, error.ConnectionClosedError):
                raise problem
            if self._depth == 1:
                self._display.flush()
                for _ in range(self._display.pending_events()):
                    self._dispatch(self._display.next_event())
        except (error.ConnectionClosedError, OSError):
            self.is_open = False
            raise self.gone() from None
        finally:
            self._depth -= 1
            self.lock.release()

    def _dispatch(self, received: Any) -> None:
        for handler in self.handlers:
            handler(received)

    def gone(self) -> DisplayClosed:
        return DisplayClosed(f"The display {self.name} has closed. Start Operate again in a running desktop.")

    def is_xwayland(self) -> bool:
        """It shows only X11 programs, on black, and its keys reach no others. Older ones tell by their monitors."""
        with self as display:
            monitors = self.root.xrandr_get_monitors().monitors if hasattr(self.root, "xrandr_get_monitors") else []
            names = (display.get_atom_name(monitor.name) for monitor in monitors)
            return bool(display.query_extension("XWAYLAND")) or any(name.startswith("XWAYLAND") for name in names)

    def require(self, extension: str, job: str) -> int:
        """The extension's major opcode."""
        with self as display:
            if not (found := display.query_extension(extension)):
                raise Unavailable(f"The X server lacks the {extension} extension, needed for {job}. Switch it on.")
            return int(found.major_opcode)

    def atom(self, name: str) -> int:
        with self as display:
            return int(display.get_atom(name))

    def ask(self, kind: Any, **fields: object) -> Any:
        """Queue a request without waiting, so that many share one round trip. `answer` reads the reply."""
        return kind(display=self._display.display, defer=True, **fields)

    def ask_property(self, window: int, name: str, words: int = 4096) -> Any:
        where = {"window": window, "property": self._display.get_atom(name), "type": X.AnyPropertyType}
        return self.ask(request.GetProperty, delete=False, long_offset=0, long_length=words, **where)

    def numbers(self, window: int, name: str) -> list[int]:
        with self:
            return numbers(self.ask_property(window, name))

    def tell_manager(self, window: int, message: str, *data: int) -> None:
        with self:
            content = (32, [*data, 0, 0, 0, 0, 0][:5])
            told = event.ClientMessage(window=window, client_type=self.atom(message), data=content)
            self.root.send_event(told, event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask)

    def close(self) -> None:
        with self.lock, suppress(error.ConnectionClosedError, OSError):
            self.is_open = False
            self._display.close()


def answer(asked: Any) -> Any:
    """None if the window has gone meanwhile."""
    try:
        asked.reply()
    except error.XError:
        return None
    return asked


def numbers(asked: Any) -> list[int]:
    reply = answer(asked)
    return list(reply.value[1]) if reply and reply.value and reply.value[0] == 32 else []


def content(asked: Any) -> bytes:
    reply = answer(asked)
    return bytes(reply.value[1]) if reply and reply.value and reply.value[0] == 8 else b""


def identifier(resource: Any) -> int:
    """python-xlib gives a number for the special values, and an object for a real window."""
    return resource if isinstance(resource, int) else int(resource.id)
