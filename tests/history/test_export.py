"""`operate history`, on a history filled with made-up runs."""

import asyncio
import base64
import json
import os
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from PIL import Image

from assistant.history.store import History
from tests.support.records import MARKUP, planner_run, record_all, settings_in, stored_bytes


@pytest.fixture
def history(tmp_path):
    async def fill():
        async with History(settings_in(tmp_path / "data" / "operate")) as opened:
            await record_all(opened, planner_run("first") + planner_run("second", text=MARKUP, label=MARKUP))

    def run(*arguments):
        environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path / "data")}
        command = [sys.executable, "-m", "assistant", "history", *arguments]
        return subprocess.run(
            command,
            env=environment,
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )

    asyncio.run(fill())
    return run


def test_runs_are_listed_and_shown_without_control_characters(history):
    listed, shown = history().stdout, history("show").stdout
    assert listed.index("[red]red[/red]") < listed.index("save the report")
    assert "2. Click Close (FAILED" in shown and "900 + 30 tokens" in shown and "<b>bold</b>" in shown
    assert "\x1b" not in listed + shown
    assert [run["id"] for run in json.loads(history("list", "--json", "-n", "1").stdout)] == ["second"]
    assert json.loads(history("show", "1", "--json").stdout)["steps"][0]["calls"][0]["reply"] == "click Save"


def test_a_folder_export_has_each_picture_and_is_never_overwritten(history, tmp_path):
    folder = tmp_path / "operate-run-1"
    assert history("export", "1").stdout.strip() == str(folder)
    document = json.loads((folder / "run.json").read_text())
    assert document["format"] == 1
    colours = [Image.open(folder / shot["file"]).getpixel((0, 0)) for shot in document["screenshots"]]
    assert colours == [(0, 0, 255), (255, 0, 0)]
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir()))
    again = history("export", "2", "-o", str(folder))
    assert again.returncode == 2 and "already exists" in again.stderr


def test_the_report_is_one_file_in_which_markup_stays_text(history, tmp_path):
    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append(tag)
            links.extend(value for name, value in attributes if name in ("href", "src"))

        def handle_data(self, data):
            texts.append(data)

    tags, links, texts = [], [], []
    history("export", "-o", "report.HTML")
    Page().feed((tmp_path / "report.HTML").read_text())
    assert not {"img", "b", "script"} & set(tags)
    assert tags.count("image") == 2 and all(link.startswith(("data:image/png", "#")) for link in links)
    assert MARKUP in texts and f"click {MARKUP}" in texts


def test_the_chat_payload_holds_each_prompt_with_its_picture_and_reply(history, tmp_path):
    history("export", "first", "--format", "chat")
    _, asked, replied, *_ = json.loads((tmp_path / "operate-run-1.json").read_text())["messages"]
    text, image = asked["content"]
    assert (text["text"], replied) == ("Goal: save the report", {"role": "assistant", "content": "click Save"})
    assert base64.b64decode(image["image_url"]["url"].partition(",")[2]).startswith(b"\x89PNG")


def test_clearing_needs_a_yes_and_then_leaves_nothing(history, tmp_path):
    assert history("clear").returncode == 3
    assert history("clear", "--yes").stdout == "Removed 2 runs.\n"
    assert b"save the report" not in stored_bytes(tmp_path / "data")
    missing = history("show")
    assert (missing.returncode, missing.stderr.count("\n")) == (2, 1)
