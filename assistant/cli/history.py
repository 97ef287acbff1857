"""`operate history`: list, show, export and clear past runs."""

from __future__ import annotations

import json
import sys
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TypeVar

import typer

from assistant.cli.options import Json, SettingsFile, Yes, say, settings_from
from assistant.core.errors import Declined, UsageError
from assistant.core.text import shorten

if TYPE_CHECKING:
    from assistant.history.records import RunRecord
    from assistant.history.store import History

T = TypeVar("T")
app = typer.Typer(help="List, show, export or clear past runs.")

Name = Annotated[str, typer.Argument(metavar="RUN", help='A run\'s number or id, or "last".')]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, max=1_000_000, help="How many runs to list.")]


@app.callback(invoke_without_command=True)
def history(ctx: typer.Context, limit: Limit = 20, as_json: Json = False, settings: SettingsFile = None) -> None:
    if ctx.invoked_subcommand is None:
        list_runs(ctx, limit, as_json, settings)


@app.command("list")
def list_runs(ctx: typer.Context, limit: Limit = 20, as_json: Json = False, settings: SettingsFile = None) -> None:
    """List the latest runs, newest first."""
    from assistant.history.export import local_time

    runs = _with_history(ctx, lambda history: history.runs(limit))
    if as_json:
        print(json.dumps([asdict(run) for run in runs]))
        return
    print(f"{'Run':>5}  {'Started':19}  {'Status':10}  Steps  Seconds  Objective" if runs else "No runs yet.")
    for run in runs:
        figures = f"{run.number:5}  {local_time(run.started)}  {run.status:10}  {run.steps:5}  {run.seconds:7.1f}"
        say(f"{figures}  {shorten(run.objective, 120)}")


@app.command()
def show(ctx: typer.Context, run: Name = "last", as_json: Json = False, settings: SettingsFile = None) -> None:
    """Show one run, step by step."""
    from assistant.history.export import as_text

    record = _with_history(ctx, lambda history: _find(history, run))
    print(json.dumps(asdict(record)) if as_json else as_text(record))


@app.command()
def export(
    ctx: typer.Context,
    run: Name = "last",
    form: Annotated[
        Literal["folder", "html", "chat"] | None,
        typer.Option("--format", "-f", case_sensitive=False, help="Default: by the output's suffix, or a folder."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: operate-run-NUMBER, here.")] = None,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Write a run as a folder of pictures and JSON, an HTML report, or a chat payload."""
    from assistant.history import export as exporting

    by_suffix = {known.suffix: known for known in exporting.Format}.get(output.suffix.lower() if output else "")
    chosen = exporting.Format(form or by_suffix or "folder")

    async def write(history: History) -> Path:
        record = await _find(history, run)
        path = (output or Path(f"operate-run-{record.run.number}{chosen.suffix}")).absolute()
        await exporting.export(history, record, chosen, path)
        return path

    path = _with_history(ctx, write)
    print(json.dumps({"path": str(path)}) if as_json else path)


@app.command()
def clear(ctx: typer.Context, yes: Yes = False, as_json: Json = False, settings: SettingsFile = None) -> None:
    """Remove every run, screenshot and job."""
    if not yes and not (sys.stdin.isatty() and typer.confirm("Remove every run, screenshot and job?", err=True)):
        raise Declined("Nothing was removed. Add --yes to clear the history without being asked.")
    count = _with_history(ctx, lambda history: history.clear())
    print(json.dumps({"removed": count}) if as_json else f"Removed {count} run{'' if count == 1 else 's'}.")


async def _find(history: History, name: str) -> RunRecord:
    if record := await history.find(name):
        return record
    raise UsageError(f'There is no run "{shorten(name)}". `operate history` lists those that there are.')


def _with_history(ctx: typer.Context, job: Callable[[History], Awaitable[T]]) -> T:
    import asyncio

    from assistant.history.store import History

    async def work() -> T:
        async with History(settings_from(ctx)) as history:
            await history.prune()
            return await job(history)

    return asyncio.run(work())
