"""Who is told of the user's input, and which keys are kept from applications."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from assistant.desktop.protocol import KeyInput, UserInput

log = logging.getLogger(__name__)

Offer: TypeAlias = Callable[[UserInput], bool]
"""Called by the platform's hook with each input that is not our own. True keeps it from applications."""


@dataclass(frozen=True, eq=False)
class _Listener:
    tell: Callable[[Any], None]
    keys: Sequence[str] | None = None  # those that it grabs; None only watches


class Listeners:
    """The hook is in place only while someone listens, since all of the user's input waits for it."""

    def __init__(self, hook: Callable[[Offer], AbstractContextManager[object]]) -> None:
        self._hook = hook
        self._lock = threading.Lock()
        self._hooked = ExitStack()
        self._listeners: tuple[_Listener, ...] = ()
        self._pressed: dict[str, bool] = {}  # the keys that are down, and whether each was grabbed
        # Both platforms drop a hook that is slow, so listeners are told on another thread.
        self._teller = ThreadPoolExecutor(1, "input")

    def watch(self, on_input: Callable[[UserInput], None]) -> AbstractContextManager[None]:
        return self._listening(_Listener(on_input))

    @contextmanager
    def grab_keys(self, keys: Sequence[str], on_key: Callable[[KeyInput], None]) -> Iterator[bool]:
        with self._listening(_Listener(on_key, keys)):
            yield True

    def close(self) -> None:
        with self._lock:
            self._hooked.close()
        self._teller.shutdown(wait=False)

    @contextmanager
    def _listening(self, listener: _Listener) -> Iterator[None]:
        with self._lock:
            if not self._listeners:
                self._pressed.clear()
                self._hooked.enter_context(self._hook(self._offer))
            self._listeners += (listener,)
        try:
            yield
        finally:
            with self._lock:
                self._listeners = tuple(other for other in self._listeners if other is not listener)
                if not self._listeners:
                    self._hooked.close()

    def _offer(self, happened: UserInput) -> bool:
        told = [listener for listener in self._listeners if listener.keys is None]
        grabbed = False
        if isinstance(happened, KeyInput):
            grabbers = [listener for listener in self._listeners if happened.key in (listener.keys or ())]
            repeat = happened.down and happened.key in self._pressed
            # A key that was down before the grab answers nothing, and its application still sees it come up.
            if happened.down:
                grabbed = self._pressed.setdefault(happened.key, bool(grabbers))
            else:
                grabbed = self._pressed.pop(happened.key, False)
            if grabbed and not repeat:
                told += grabbers
        for listener in told:
            self._teller.submit(self._tell, listener, happened)
        return grabbed

    def _tell(self, listener: _Listener, happened: UserInput) -> None:
        try:
            if listener in self._listeners:
                listener.tell(happened)
        except Exception:
            log.exception("A listener for input failed")
