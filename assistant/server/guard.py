"""Who may reach the server. It drives a real keyboard, so every request and WebSocket passes here first."""

from __future__ import annotations

import hmac
import re
from dataclasses import dataclass, field

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
OPEN_PATHS = frozenset({"/", "/api/health"})
"""These and the viewer's own files are the same on every machine, so they need no token."""

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")
_RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True, slots=True)
class Access:
    token: str | None = field(repr=False)
    hosts: frozenset[str] = frozenset()  # names that clients use for it, beside loopback and its own address


class Guard:
    def __init__(self, app: ASGIApp, access: Access, max_body_bytes: int) -> None:
        self._app = app
        self._access = access
        self._max_body_bytes = max_body_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        if refusal := self._refusal(scope):
            await refusal(scope, receive, send_guarded)
        elif scope["type"] == "websocket":
            await self._app(scope, receive, send)
        elif (body := await self._body(scope, receive)) is None:
            limit = f"A request may hold {self._max_body_bytes} bytes. Send less, or raise server.max_body_bytes."
            await _refuse(413, limit)(scope, receive, send_guarded)
        else:
            pending: list[Message] = [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return pending.pop() if pending else await receive()

            # `curl -d` calls its JSON a form. It is the Origin check that keeps real forms out.
            MutableHeaders(scope=scope)["content-type"] = "application/json"
            await self._app(scope, replay, send_guarded)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        named = _HOST.fullmatch(host)
        if not named or (named[1] or named[2]) not in {*LOOPBACK_NAMES, *self._access.hosts, scope["server"][0]}:
            return _refuse(403, "That Host is not this server's. Use its address, or start it with --allow-host.")
        if any(origin.lower() not in (f"http://{host}", f"https://{host}") for origin in headers.getlist("origin")):
            return _refuse(403, "Pages from another Origin may not use this server.")
        is_open = scope["type"] == "http" and (scope["path"] in OPEN_PATHS or scope["path"].startswith("/static/"))
        if not is_open and not self._has_token(scope, headers):
            return _refuse(401, 'Send the token that the server printed, as "Authorization: Bearer TOKEN".')
        return None

    def _has_token(self, scope: Scope, headers: Headers) -> bool:
        if self._access.token is None:
            return True
        token = self._access.token.encode()
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin-1"), token):
            return True
        # A browser cannot put a header on a WebSocket, and a query would end up in logs.
        offered = scope.get("subprotocols", ())
        return any(hmac.compare_digest(name.encode(), f"token.{token.hex()}".encode()) for name in offered)

    async def _body(self, scope: Scope, receive: Receive) -> bytes | None:
        if int(Headers(scope=scope).get("content-length", 0)) > self._max_body_bytes:
            return None
        body = bytearray()
        while True:
            message = await receive()
            body += message.get("body", b"")
            if len(body) > self._max_body_bytes:
                return None
            if not message.get("more_body"):
                return bytes(body)


def _refuse(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)
