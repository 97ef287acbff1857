"""A user's files as Windows saves them, in a folder with accents and spaces, through the `operate` program."""

import json

from tests.support.faults import RELEASED


def test_settings_commands_and_skills_work_as_people_save_them(stage, operate, tmp_path):
    (folder := tmp_path / "Mes données d'été").mkdir()
    (skills := folder / "Savoir faire").mkdir()
    files = {
        folder / "réglages.toml": f'commands.file = "{folder}/à moi.toml"\nskills.folder = "{skills}"\n',
        folder / "à moi.toml": '[[command]]\nsay = "tidy up"\ndo = "create a folder called Rangé"\n',
        skills / "Entrée Club.TOML": next(RELEASED.glob("skills/*")).read_text("utf-8"),
    }
    for path, text in files.items():
        path.write_text(text, "utf-8-sig", newline="\r\n")
    own = ("--settings", folder / "réglages.toml")
    assert operate(*own, "--prompt", "tidy up").returncode == 0
    assert (stage.home / "Rangé").is_dir()
    assert [skill["objective"] for skill in json.loads(operate(*own, "--json", "skills", "list").stdout)] == [
        "sign in as {name} with password {password}"
    ]
    assert "Rang?" in operate("history", "show", PYTHONIOENCODING="ascii").stdout
