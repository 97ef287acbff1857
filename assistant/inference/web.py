"""What both kinds of model server need: staying on this machine, and calls that a stop can break."""

from __future__ import annotations

import asyncio
import base64
import io
import ipaddress
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

import httpx

from assistant.core.errors import Unavailable, UsageError
from assistant.core.stop import Stop

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")


def is_loopback(host: str) -> bool:
    """By the name alone: looking one up would already leave the machine."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return address.is_loopback or address.is_unspecified  # OLLAMA_HOST=0.0.0.0 is a common way to say "here"


def parse_url(written: str, allow_remote: bool) -> httpx.URL:
    try:
        url = httpx.URL(written)
    except httpx.InvalidURL:
        url = httpx.URL()
    if not url.host or url.scheme not in ("http", "https") or (url.port or 0) > 65535:
        raise UsageError("The model server's address is not a URL. Write it like http://127.0.0.1:8080/v1.")
    if not is_loopback(url.host) and not allow_remote:
        raise UsageError(
            f"The model at {url.host} is on another machine, and would be sent your screen. "
            "Set allow_remote = true if you want that."
        )
    return url


def client_options(url: httpx.URL) -> dict[str, Any]:
    """No proxy for loopback, and no redirect, which could lead anywhere. Plain HTTP need not load certificates."""
    return {
        "trust_env": not is_loopback(url.host),
        "follow_redirects": False,
        "verify": url.scheme == "https",
        "timeout": httpx.Timeout(None, connect=5),
    }


def call(work: Callable[[], Awaitable[T]], seconds: float, stop: Stop) -> T:
    """A stop closes the connection, which makes the server drop the work."""

    async def until_stopped() -> T:
        task, loop = asyncio.ensure_future(work()), asyncio.get_running_loop()

        def cancel() -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(task.cancel)

        with stop.calling(cancel):
            return await asyncio.wait_for(task, seconds)

    try:
        return asyncio.run(until_stopped())
    except asyncio.CancelledError:
        stop.check()
        raise
    except TimeoutError:
        raise Unavailable(
            f"The model server gave no answer in {seconds:g} seconds. Check it, or raise planner.call_seconds."
        ) from None


def png(picture: Image) -> str:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=1)
    return base64.b64encode(file.getvalue()).decode()
