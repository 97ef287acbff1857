"""`released/` is what version 0.1.0 wrote in real use, and `history.json` what it read back. Never write it anew."""

import json
import shutil
from dataclasses import asdict

from assistant.history.store import History
from tests.support.club import CLUB
from tests.support.faults import RELEASED
from tests.support.records import settings_in


def as_far_as(old, new):
    """`new` without the fields that were added since `old`."""
    if isinstance(old, dict):
        return {key: as_far_as(value, new[key]) for key, value in old.items()}
    return [as_far_as(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


async def test_a_released_history_reads_as_it_did(tmp_path):
    shutil.copytree(RELEASED / "history", tmp_path / "history")
    then = json.loads((RELEASED / "history.json").read_bytes())
    async with History(settings_in(tmp_path)) as history:
        now = [asdict(await history.find(run.id)) for run in reversed(await history.runs())]
        assert (await history.picture(4)).startswith(b"\x89PNG")
    assert as_far_as(then, now) == then


def test_a_released_skill_runs_with_new_values(stage, open_assistant, tmp_path):
    shutil.copytree(RELEASED / "skills", tmp_path / "skills")
    page = stage.browse(CLUB)
    open_assistant().run("sign in as Ravi with password lotus-7")
    assert page.evaluate("[out.textContent, secret.value, remember.checked]") == ["Welcome Ravi", "lotus-7", True]
