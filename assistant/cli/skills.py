"""`operate skills`: teach, record, run, list, show, rename, forget, export and import."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.options import Headless, Json, Model, SettingsFile, Yes, say, settings_from
from assistant.core.errors import UsageError, explained

if TYPE_CHECKING:
    from assistant.skills.library import Library

app = typer.Typer(help="Teach, list, run and share skills.")

Name = Annotated[str, typer.Argument(metavar="SKILL", help="Its name, its file's name, or a sentence that it takes.")]
Goal = Annotated[str, typer.Argument(metavar="OBJECTIVE", help="What you will say, with this time's values in it.")]


@app.callback(invoke_without_command=True)
def skills(ctx: typer.Context, as_json: Json = False) -> None:
    if ctx.invoked_subcommand is None:
        list_skills(ctx, as_json)


@app.command("list")
def list_skills(ctx: typer.Context, as_json: Json = False, settings: SettingsFile = None) -> None:
    """List the skills, with how often each worked."""
    library = _library(ctx)
    found = library.all()
    for problem in library.problems():
        say(f"Skipped: {problem}", error=True)
    if as_json:
        keys = ("name", "objective", "origin", "successes", "failures")
        typer.echo(
            json.dumps([{key: getattr(skill, key) for key in keys} | {"file": str(skill.path)} for skill in found])
        )
        return
    for skill in found:
        learned = ", learned by the planner" * (skill.origin == "learned")
        say(f"{skill.name}\n    {skill.objective}  ({skill.successes} worked, {skill.failures} failed{learned})")
    if not found:
        say('No skills yet. Teach one: operate skills teach "OBJECTIVE" "STEP"...')


@app.command()
def show(ctx: typer.Context, name: Name, settings: SettingsFile = None) -> None:
    """Print a skill's file."""
    path = _library(ctx).named(name).path
    assert path
    say(f"# {path}\n{path.read_text(encoding='utf-8-sig').rstrip()}")


@app.command()
def teach(
    ctx: typer.Context,
    objective: Goal,
    steps: Annotated[list[str], typer.Argument(metavar="STEP...", help="Commands, as you would say them.")],
    model: Model = None,
    yes: Yes = False,
    headless: Headless = False,
    as_json: Json = False,
    settings: SettingsFile = None,
) -> None:
    """Do the steps, and keep them as the way to reach the objective."""
    _tell(ctx, [f"let me show you how to {objective}", *steps, "that's it"], yes, headless, as_json)


@app.command()
def record(ctx: typer.Context, objective: Goal, as_json: Json = False, settings: SettingsFile = None) -> None:
    """Watch your mouse and keyboard until you press Enter here, and keep what you did."""
    _tell(ctx, [f"watch how I {objective}", None, "that's it"], False, False, as_json, model="none")


@app.command()
def run(
    ctx: typer.Context,
    name: Name,
    model: Model = None,
    yes: Yes = False,
    headless: Headless = False,
    as_json: Json = False,
    preview: Annotated[bool | None, typer.Option("--preview/--live", help="Show each action without doing it.")] = None,
    settings: SettingsFile = None,
) -> None:
    """Run a skill: by its name with the values that it was taught, or by a sentence with new ones."""
    skill = _library(ctx).named(name)
    by_file = skill.path is not None and name in (skill.path.name, skill.path.stem)
    _tell(ctx, [skill.name if by_file else name], yes, headless, as_json)


@app.command()
def rename(ctx: typer.Context, name: Name, new_name: str, settings: SettingsFile = None) -> None:
    """Give a skill another name. Saying its name runs it."""
    library = _library(ctx)
    say(f'It is now called "{library.rename(library.named(name), new_name).name}".')


@app.command()
def forget(ctx: typer.Context, name: Name, settings: SettingsFile = None) -> None:
    """Delete a skill."""
    library = _library(ctx)
    library.forget(skill := library.named(name))
    say(f'Forgot "{skill.name}".')


@app.command()
def export(
    ctx: typer.Context,
    name: Name,
    file: Annotated[Path | None, typer.Argument(help="A new file, or a folder. Without it, standard output.")] = None,
    settings: SettingsFile = None,
) -> None:
    """Copy a skill's file, to share it."""
    path = _library(ctx).named(name).path
    assert path
    if file is None:
        typer.echo(path.read_bytes(), nl=False)
        return
    file = file / path.name if file.is_dir() else file
    try:
        with file.open("xb") as copy:
            copy.write(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {explained(error, 'Name another file')}") from None
    say(f"Wrote {file}")


@app.command("import")
def import_skills(
    ctx: typer.Context, files: Annotated[list[Path], typer.Argument(metavar="FILE...")], settings: SettingsFile = None
) -> None:
    """Add skills from files. Read them first: a skill uses your mouse and keyboard."""
    library, refused = _library(ctx), False
    for file in files:
        try:
            skill = library.import_file(file)
            say(f'Imported "{skill.name}" as {skill.path}')
        except UsageError as error:
            refused = True
            say(str(error), error=True)
    if refused:
        raise typer.Exit(UsageError.exit_status)


def _library(ctx: typer.Context) -> Library:
    from assistant.skills.library import Library

    return Library(settings_from(ctx).skills.folder)


def _tell(
    ctx: typer.Context, sentences: list[str | None], yes: bool, headless: bool, as_json: bool, **overrides: object
) -> None:
    from assistant.cli.sentences import tell_in_turn

    raise typer.Exit(tell_in_turn(settings_from(ctx, **overrides), sentences, yes, headless, as_json))
