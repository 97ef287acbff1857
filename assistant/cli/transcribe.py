"""`operate transcribe`: what the assistant would hear in sound files."""

from __future__ import annotations

import json
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from assistant.cli.options import Json, SettingsFile, say, settings_from
from assistant.core.errors import UsageError


def transcribe(
    ctx: typer.Context,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="WAV, FLAC, MP3, Ogg or M4A, up to 10 minutes.")
    ],
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Print the words in sound files."""
    from assistant.cli.printer import Printer
    from assistant.core.events import Downloading
    from assistant.session.hearing import transcriber
    from assistant.voice.sound import read_sound

    chosen, failed = settings_from(ctx), False
    with closing(Printer(False)) as printer:
        # Loaded only for a file that can be read, so that a bad one is refused at once.
        load = cache(
            lambda: transcriber(chosen, lambda event: printer(event) if isinstance(event, Downloading) else None)
        )
        for file in files:
            try:
                samples = read_sound(file)
            except UsageError as error:
                say(str(error), error=True)
                failed = True
                continue
            text, seconds = load()(samples)
            if as_json:
                typer.echo(json.dumps({"file": str(file), "text": text, "seconds": round(seconds, 4)}))
            else:
                say(f"{file}: {text}" if len(files) > 1 else text)
    if failed:
        raise typer.Exit(UsageError.exit_status)
