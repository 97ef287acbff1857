"""The desktop portal's sessions: one to see and control the screen, and one for the stop key."""

from __future__ import annotations

import logging
import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbus_fast import Variant

from assistant.core.errors import Unavailable
from assistant.core.geometry import Box
from assistant.desktop.linux.bus import Bus, Refused, Service

CONSENT_SECONDS = 120.0
logger = logging.getLogger(__name__)

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
REMOTE, _CAST, _SHORTCUTS = (
    Service(_NAME, _PATH, f"org.freedesktop.portal.{name}")
    for name in ("RemoteDesktop", "ScreenCast", "GlobalShortcuts")
)
_KEYBOARD_AND_POINTER = 3
_UNTIL_REVOKED = 2


@dataclass(frozen=True, slots=True)
class Stream:
    node: int
    box: Box | None  # in the compositor's units, if it tells


@dataclass(frozen=True, slots=True)
class Sharing:
    session: str
    streams: tuple[Stream, ...]


class Portal:
    def __init__(self, address: str, consent: Path) -> None:
        self.bus = Bus(address)
        self._consent = consent
        self._sharing: Sharing | None = None
        self._lock = threading.Lock()
        self._responses: dict[str, list[Any]] = {}
        self._responded = threading.Condition()
        self._closed = False
        self.bus.subscribe("org.freedesktop.portal.Request", "Response", self._on_response)
        self.bus.subscribe("org.freedesktop.portal.Session", "Closed", self._on_closed)

    def sharing(self) -> Sharing:
        """Asks the user, unless the desktop remembers their consent. Asks again if they have ended the sharing."""
        with self._lock:
            if self._sharing is None:
                try:
                    self._sharing = self._share()
                except Refused as error:
                    logger.warning("%s", error)
                    raise Unavailable(
                        "This Wayland desktop offers no remote control. Install its xdg-desktop-portal back end "
                        "(GNOME or KDE) and PipeWire, or use an X11 session."
                    ) from None
            return self._sharing

    def open_pipewire(self) -> int:
        return int(self.bus.call(_CAST, "OpenPipeWireRemote", "oa{sv}", self.sharing().session, {})[0])

    @contextmanager
    def stop_shortcut(self, on_key: Callable[[bool], None]) -> Iterator[None]:
        """Bound in the background, since the desktop may ask the user first. Without it, `operate stop` has to do."""
        ended = threading.Event()

        def bind() -> None:
            try:
                session = self._session(_SHORTCUTS)
                for member, down in (("Activated", True), ("Deactivated", False)):
                    self.bus.subscribe(_SHORTCUTS.interface, member, reporter(session, down))
                stop = {"description": "Stop what Operate is doing", "preferred_trigger": "CTRL+ALT+space"}
                self._request(_SHORTCUTS, "BindShortcuts", "oa(sa{sv})s", session, [["stop", _variants(stop)]], "")
            except Unavailable:
                logger.info("No global shortcut could be had; bind `operate stop` to a key instead")

        def reporter(session: str, down: bool) -> Callable[[str, list[Any]], None]:
            return lambda _, values: on_key(down) if values[0] == session and not ended.is_set() else None

        threading.Thread(target=bind, name="stop-shortcut", daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def close(self) -> None:
        """The portal ends a connection's sessions with it."""
        with self._responded:
            self._closed = True
            self._responded.notify_all()
        self.bus.close()

    def _share(self) -> Sharing:
        session = self._session(REMOTE)
        remembered: dict[str, Any] = {}
        if self.bus.get(REMOTE, "version") >= 2:
            remembered["persist_mode"] = _UNTIL_REVOKED
            with suppress(OSError, UnicodeDecodeError):
                remembered["restore_token"] = self._consent.read_text().strip()
                self._consent.unlink()  # a token is good for one use
        self._request(REMOTE, "SelectDevices", "o", session, types=_KEYBOARD_AND_POINTER, **remembered)
        self._request(_CAST, "SelectSources", "o", session, types=1, multiple=True)
        granted = self._request(REMOTE, "Start", "os", session, "")
        if granted.get("devices", 0) & _KEYBOARD_AND_POINTER != _KEYBOARD_AND_POINTER or not granted.get("streams"):
            self.bus.call(Service(_NAME, session, "org.freedesktop.portal.Session"), "Close")
            raise Unavailable("Operate was not given the screen, mouse and keyboard. Try again, and allow all three.")
        if token := granted.get("restore_token"):
            self._consent.parent.mkdir(parents=True, exist_ok=True)
            with open(self._consent, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(token)
        return Sharing(session, tuple(Stream(node, _box(about)) for node, about in granted["streams"]))

    def _session(self, service: Service) -> str:
        return str(self._request(service, "CreateSession", "", session_handle_token=_token())["session_handle"])

    def _request(self, service: Service, member: str, signature: str, *body: object, **options: Any) -> dict[str, Any]:
        options = _variants({"handle_token": _token(), **options})
        (request,) = self.bus.call(service, member, signature + "a{sv}", *body, options, timeout=CONSENT_SECONDS)
        with self._responded:
            self._responded.wait_for(lambda: request in self._responses or self._closed, CONSENT_SECONDS)
            response, results = self._responses.pop(request, (1, {}))
        if response:
            raise Unavailable("Sharing the screen was not allowed. Try again, and allow it in the desktop's dialog.")
        return {name: variant.value for name, variant in results.items()}

    def _on_response(self, path: str, values: list[Any]) -> None:
        with self._responded:
            self._responses[path] = values
            self._responded.notify_all()

    def _on_closed(self, path: str, _: list[Any]) -> None:
        if self._sharing and self._sharing.session == path:
            self._sharing = None


def _token() -> str:
    return f"operate{secrets.token_hex(8)}"


def _variants(options: dict[str, Any]) -> dict[str, Variant]:
    return {name: Variant({str: "s", bool: "b", int: "u"}[type(value)], value) for name, value in options.items()}


def _box(about: dict[str, Variant]) -> Box | None:
    if "position" not in about or "size" not in about:
        return None
    return Box(0, 0, *about["size"].value).moved(*about["position"].value)
