"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from assistant.core.settings import Settings

SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="Settings over the defaults and your own.")
]
Model = Annotated[
    str | None,
    typer.Option(
        "--model", "-m", metavar="NAME", help="A catalog name, a GGUF file, ollama:TAG, a server's URL, or none."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Headless = Annotated[bool, typer.Option("--headless", help="Work on a private virtual desktop.")]
Yes = Annotated[bool, typer.Option("--yes", help="Say yes in advance to questions of risk.")]

_FLAGS = ("model", "max_steps", "preview", "log_level")


def settings_from(ctx: typer.Context, **overrides: object) -> Settings:
    """Also starts the log. A flag counts before the subcommand as well as after it."""
    from assistant.cli.logfile import start_log
    from assistant.session.settings import load_settings

    root = ctx.find_root().params
    file = ctx.params.get("settings") or root.get("settings")
    given = {name: value for name, value in overrides.items() if value is not None}
    settings = load_settings(Path(file) if file else None, **{**{name: root.get(name) for name in _FLAGS}, **given})
    start_log(settings)
    return settings
