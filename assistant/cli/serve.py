"""`operate serve`: the job API and the viewer."""

from __future__ import annotations

import os
import re
import secrets
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.options import Headless, Model, SettingsFile, settings_from
from assistant.core.errors import UsageError

if TYPE_CHECKING:
    import socket

    from assistant.core.settings import Settings
    from assistant.server.guard import Access


def serve(
    ctx: typer.Context,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 8000,
    headless: Headless = False,
    no_token: Annotated[bool, typer.Option("--no-token", help="Want no token. On loopback only.")] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name by which clients reach it. May be repeated.")
    ] = None,
    model: Model = None,
    settings: SettingsFile = None,
) -> None:
    """Run tests sent over HTTP, and serve the live viewer. The token is OPERATE_TOKEN, or is made and printed."""
    import asyncio
    import ipaddress

    from assistant.server.guard import Access
    from assistant.server.hosting import address, listen

    loaded = settings_from(ctx)
    given = os.environ.pop("OPERATE_TOKEN", "").strip()  # the programs under test must not inherit it
    if not re.fullmatch("[!-~]*", given):
        raise UsageError("OPERATE_TOKEN has spaces or characters outside ASCII. Choose one without them.")
    token = None if no_token else given or secrets.token_urlsafe(24)
    with listen(host, port) as listener:
        if no_token and not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            raise UsageError("--no-token would give this keyboard to the network. Use it with --host 127.0.0.1 only.")
        access = Access(token, frozenset(name.lower() for name in (host, *(allow_host or ()))))
        welcome = _welcome(address(listener), token, made=not given)
        asyncio.run(_serve(loaded, listener, access, headless, welcome))


async def _serve(settings: Settings, listener: socket.socket, access: Access, headless: bool, welcome: str) -> None:
    import asyncio

    from assistant.cli.objective import on_signals
    from assistant.core.events import Event, Notice
    from assistant.server.jobs import serving_jobs
    from assistant.session.wiring import ending_with_display, open_session, warm

    def report(event: Event) -> None:
        if isinstance(event, Notice) and event.problem and not event.id:
            print(event.text, file=sys.stderr)

    ended = asyncio.Event()
    with on_signals(lambda name: ended.set()):
        async with (
            open_session(settings, headless=headless, terminal=True, subscribers=[report]) as session,
            ending_with_display(session, ended.set),
            serving_jobs(session, listener, access, headless),
        ):
            warm(session)
            print(welcome, flush=True)
            await ended.wait()


def _welcome(url: str, token: str | None, made: bool) -> str:
    """A token that the user chose is not printed: this output often ends up in a CI log."""
    header = f' -H "Authorization: Bearer {token if made else "$OPERATE_TOKEN"}"' if token else ""
    job = '{"objective": "open the text editor, type hello and verify that hello is visible"}'
    return (
        f"Viewer: {url}/{f'#token={token}' if token and made else ''}\n"
        f"Submit a test:\n  curl {url}/api/tests{header} -d '{job}'\n"
        "Ctrl+C ends the server."
    )
