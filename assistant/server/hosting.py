"""The application's frame, its socket, and uvicorn as one task among the session's."""

from __future__ import annotations

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib.metadata import version

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from assistant.core.errors import OperateError, UsageError
from assistant.core.settings import Settings
from assistant.core.text import printable, shorten
from assistant.server.guard import Access, Guard
from assistant.server.schemas import Health, Problem

_REFUSALS = {
    400: "The body is not JSON",
    401: "No token, or a wrong one",
    403: "A foreign Host or Origin",
    404: "There is no such thing",
    409: "Not possible at this moment",
    413: "The body is larger than `server.max_body_bytes`",
    422: "A field is wrong",
    503: "The history or the desktop cannot be used",
}


def create_app(settings: Settings, access: Access, *routers: APIRouter) -> FastAPI:
    app = FastAPI(
        title="Operate",
        version=version("operate"),
        docs_url=None,  # these pages load from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={RequestValidationError: _invalid, OperateError: _failed},
    )
    app.add_middleware(Guard, access=access, max_body_bytes=settings.server.max_body_bytes)

    @app.get("/api/health")
    async def health() -> Health:
        """Needs no token."""
        return Health()

    for router in routers:
        app.include_router(
            router,
            dependencies=[Depends(_Documented(auto_error=False, scheme_name="token"))],
            responses={status: {"model": Problem, "description": text} for status, text in _REFUSALS.items()},
        )
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    return app


class _Documented(HTTPBearer):
    """Only puts the token in the OpenAPI document. The guard is what checks it."""

    async def __call__(self) -> None:  # type: ignore[override]
        return None


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    # The stock answer repeats the input, secrets included.
    first = error.errors()[0]
    place = ".".join(shorten(str(part), 40) for part in first["loc"][1:] if first["type"] != "json_invalid") or "body"
    return JSONResponse({"detail": printable(f"{place}: {first['msg']}. /openapi.json describes the request.")}, 422)


async def _failed(request: Request, error: OperateError) -> JSONResponse:
    return JSONResponse({"detail": printable(str(error))}, 422 if isinstance(error, UsageError) else 503)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "No such host"
        raise UsageError(f"Cannot listen on {host}, port {port}: {cause}. Choose another host or port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an ACK
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@asynccontextmanager
async def hosted(app: FastAPI, listener: socket.socket) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        log_level=logging.WARNING,  # below it, headers and WebSocket messages are logged
        access_log=False,
        proxy_headers=False,
        ws_max_size=1024,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    server = _Embedded(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await task


class _Embedded(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # they belong to whoever runs the session
