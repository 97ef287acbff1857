"""A disk that fills, and an assistant that is killed while it writes."""

import itertools
import json
import os
import random
import time

import pytest

from tests.support.desktops import wait_for

KILLS = int(os.environ.get("FAULT_KILLS", "2"))


def test_the_disk_fills_under_history_skills_and_a_file(stage, disk, cramped_victim):
    victim, todo = cramped_victim, disk.seen_as / "todo.txt"
    todo.write_text("precious")
    stage.start("xterm", "-e", "cat")
    running = victim.start("--yes")
    victim.do(running, "press shift")
    with disk.full():
        assert victim.do(running, "press shift")["status"] == "success"
        skill = victim.do(running, "remember that as morning routine")
        file = victim.do(running, "create a file called todo.txt containing buy milk")
        (notice,) = (event["text"] for event in running.events if event["event"] == "notice")
        assert (skill["status"], file["status"], todo.read_text()) == ("failure", "failure", "precious")
        assert all("room" in said for said in (notice, skill["summary"], file["summary"]))
        assert not [path for path in disk.seen_as.rglob(".*") if path.suffix in (".new", ".part")]
    victim.do(running, "create a file called todo.txt containing buy milk")
    assert todo.read_text().strip() == "buy milk"
    victim.assert_unharmed(running)
    assert json.loads(victim("history", "--json").stdout)[0]["status"] == "success"
    victim.report(" / ".join((notice, skill["summary"], file["summary"])))


def test_the_disk_is_full_when_an_editor_saves(stage, disk, cramped_victim):
    victim = cramped_victim
    stage.start(*disk.prefix, "mousepad", "--disable-server")
    running = victim.start()
    with disk.full():
        finished = victim.do(running, "type hello and save it as letter.txt")
    assert finished["status"] == "failure"
    victim.assert_unharmed(running)
    victim.report(finished["summary"])


def test_the_disk_is_full_before_a_command_starts(disk, cramped_victim):
    victim = cramped_victim
    with disk.full():
        exported = victim("history", "export", "-o", disk.folder / "run.html")
        headless = victim("--headless", "--prompt", "press shift")
    assert (exported.returncode, headless.returncode, (disk.seen_as / "run.html").exists()) == (1, 0, False)
    said = [line.removeprefix("  problem  ") for line in victim.stderr.splitlines() if "Press Shift" not in line]
    assert ["room" in line for line in said] == [True] * 3, said
    victim.report(" / ".join(said))


@pytest.mark.timeout(150 * KILLS)
def test_the_assistant_is_killed_while_it_writes_history_and_skills(stage, victim):
    """Whatever it said that it had done and kept must be there afterwards."""
    stage.start("xterm", "-e", "cat")
    names = ("routine " + "".join(letters) for letters in itertools.product("bcdfg", repeat=6))
    moments, told = random.Random(1), []
    for _ in range(KILLS):
        running = victim.start()
        running.tell("press shift")
        for name in itertools.islice(names, 100):  # from here on it does nothing but write
            running.tell(f"remember that as {name}")
        running.next("finished", steps=0)
        due = time.monotonic() + moments.uniform(0, 0.1)
        wait_for(lambda due=due: time.monotonic() > due, interval=0.001)
        running.process.kill()
        victim.assert_unharmed(running)
        told += [event for event in running.events if event["event"] == "finished" and not event["steps"]]
    kept = {skill["name"] for skill in json.loads(victim("skills", "--json").stdout)}
    assert {event["objective"].removeprefix("remember that as ") for event in told} <= kept
    assert {event["status"] for event in told} == {"success"}
    victim.report(
        f"After each of {KILLS} kills the history was whole; all {len(told)} skills said to be kept were there."
    )
