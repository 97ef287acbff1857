"""Many mixed objectives through two long-lived processes, `operate --voice` and `operate serve`, each on its desktop.

Speech is played in real time, so a tenth of the objectives are spoken. The planner's model is a scripted double.
"""

import argparse
import itertools
import shutil
import statistics
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psutil

from assistant.core.stop import Stop
from tests.support.audio import VirtualAudio
from tests.support.desktops import Stage, wait_for
from tests.support.operating import Operate
from tests.support.scripted import SUCCESS, ScriptedModel
from tests.support.serving import TOKEN, Server

SIZE = (1024, 640)
VOICE = "en_US-ljspeech-medium"
SPOKEN_SHARE = 0.1
FULL_ROUND = 3  # every third round has a new editor, and the jobs that take seconds
PARTS = 5  # the first is the warm-up
SETTINGS = {"OPERATE_HISTORY__SCREENSHOT_MEGABYTES": "3"}  # a cap that the warm-up reaches
# How much higher the last part's median may be than that of the first part after the warm-up.
ALLOWED = {"memory MB": 30, "threads": 3, "handles": 3, "processes": 0, "other files kB": 100}
SKILL = """version = 1
name = "sign the letter"
origin = "taught"
[[ways]]
objective = "sign the letter"
[[ways.steps]]
do = "type"
text = "Yours truly"
"""
SPOKEN = (
    *("Type good morning.", "Press enter.", "Sign the letter.", "Select all.", "Copy that.", "Press delete."),
    *("Begin dictation.", "The train leaves in the morning.", "Stop dictation.", "Open the Search menu."),
    *("Press escape.", "Show numbers.", "Hide numbers.", "What did you just do?", "Scroll down."),
    "Click the purple elephant.",
)


def jobs(number):
    """One round of requests, each with the status that it must end in."""
    typed = f"round {number}"
    for objective in (
        *("press enter", f'type "{typed}"', f"verify that {typed} is visible", "sign the letter", "select all", "copy"),
        *("press delete", "open the Search menu and press escape", "scroll down", f"what is {number} plus 2"),
        *("list the files in my home folder", "press shift", "undo", "move the mouse left a bit"),
    ):
        yield {"objective": objective}, "SUCCESS"
    yield {"objective": f"create a file called note.txt containing {typed}", "allow": ["overwrite"]}, "SUCCESS"
    yield {"objective": "run echo hello", "allow": ["run"]}, "SUCCESS"
    yield {"objective": "type {word}", "secrets": {"word": f"secret{number}"}}, "SUCCESS"
    if number % FULL_ROUND:
        return
    yield {"objective": "make the letter friendlier", "strict": False}, "SUCCESS"
    yield {"objective": "click the purple elephant"}, "FAILURE"
    if number % (5 * FULL_ROUND) == 0:
        yield {"objective": "type hello", "launch": ["xterm", "-e", "cat"], "fresh_desktop": True}, "SUCCESS"
    elif number % 2:
        yield {"objective": "verify that 0 is visible", "launch": ["galculator"]}, "SUCCESS"
    else:
        yield {"objective": "wait for Godot", "timeout": 0.3}, "FAILURE"


class Gauge:
    """Readings of one process and its children, taken after each objective."""

    def __init__(self, name, pid, folder, count):
        self.name, self.count, self.readings, self.endings = name, count, [], Counter()
        self._process, self._folder, self._started = psutil.Process(pid), folder, time.monotonic()

    @property
    def full(self):
        return len(self.readings) >= self.count

    def read(self, ending):
        self.endings[ending] += 1
        reading = Counter(dict.fromkeys([*ALLOWED, "history kB"], 0))
        for process in (self._process, *self._process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                usage = (process.memory_info().rss / 1e6, process.num_threads(), process.num_fds(), 1)
                reading.update(dict(zip(("memory MB", "threads", "handles", "processes"), usage, strict=True)))
        for path in self._folder.rglob("*"):
            with suppress(FileNotFoundError):
                reading["history kB" if path.parent.name == "history" else "other files kB"] += (
                    path.stat().st_size / 1e3
                )
        self.readings.append(reading)
        if len(self.readings) % 100 == 0:
            print(self.name, len(self.readings), {key: round(value) for key, value in reading.items()}, file=sys.stderr)

    def report(self):
        """Prints the medians of each part, and gives whether they are flat."""
        size = self.count // PARTS
        parts = [self.readings[start : start + size] for start in range(0, size * PARTS, size)]
        medians = {key: [statistics.median(each[key] for each in part) for part in parts] for key in self.readings[0]}
        print(f"{self.name}: {dict(self.endings)} in {(time.monotonic() - self._started) / 60:.0f} minutes")
        print(f"{'up to objective':16}" + "".join(f"{size * (part + 1):8}" for part in range(PARTS)))
        growing = [key for key, most in ALLOWED.items() if medians[key][-1] - medians[key][1] > most]
        for key, values in medians.items():
            print(f"{key:16}" + "".join(f"{value:8.0f}" for value in values) + "  GROWS" * (key in growing))
        history = medians["history kB"]
        print(f"History takes {(history[-1] - history[1]) / (size * (PARTS - 2)):.1f} kB an objective.\n", flush=True)
        return not growing


def _furnish(folder):
    (skills := folder / "data/operate/skills").mkdir(parents=True)
    (skills / "sign.toml").write_text(SKILL)


def _new_editor(stage):
    """Resetting the stage would also end the assistant, whose status strip is a window."""

    def editors():
        return [window for window in stage.desktop.windows() if "Mousepad" in window.title]

    for window in editors():
        psutil.Process(window.pid).kill()
    wait_for(lambda: not editors())
    shutil.rmtree(Path(stage.environment["XDG_DATA_HOME"], "Mousepad"), ignore_errors=True)  # its crash recovery
    stage.start("mousepad", "--disable-server")


def by_voice(folder, count):
    """What is misheard still counts if it becomes an objective."""
    _furnish(folder)
    with Stage(SIZE) as stage, VirtualAudio() as audio, ExitStack() as stack:
        running = Operate(stage.environment, folder, stack).start("--voice", **audio.environment, **SETTINGS)
        running.next("listening")
        gauge = Gauge("voice", running.process.pid, folder, count)
        for sentence in itertools.takewhile(lambda _: not gauge.full, itertools.cycle(SPOKEN)):
            if sentence == SPOKEN[0]:
                _new_editor(stage)
            running.await_silence()
            since = len(running.events)
            audio.say(sentence, VOICE)

            def ending(since=since):
                return next((event["status"] for event in running.events[since:] if event["event"] == "finished"), None)

            if status := Stop().poll(ending, 30, 0.1):
                gauge.read(status)
            else:
                assert running.process.poll() is None, "The assistant has exited"
                gauge.endings["not heard"] += 1
                running.tell("stop")
    return gauge.report() and gauge.endings["success"] > 0.8 * count


def by_api(folder, count):
    _furnish(folder)
    with Stage(SIZE) as stage, ScriptedModel() as model:
        variables = {**stage.environment, **SETTINGS, "OPERATE_FILES__FOLDER": "", "OPERATE_MODEL": model.url}
        with Server(folder, headless=False, **variables) as server:
            headers = {"Authorization": f"Bearer {TOKEN}", "Connection": "close"}
            http = httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=60)
            gauge = Gauge("API", server.process.pid, folder, count)
            for number in itertools.takewhile(lambda _: not gauge.full, itertools.count()):
                if number % FULL_ROUND == 0:
                    _new_editor(stage)
                model.calls.clear()
                model.moves[:] = [{"action": "type", "text": " Best wishes"}, SUCCESS]
                http.get("/api/screen").raise_for_status()
                for request, expected in jobs(number):
                    path = f"/api/tests/{http.post('/api/tests', json=request).json()['job_id']}"
                    job = wait_for(lambda path=path: (job := http.get(path).json())["result"] and job, 300, 0.1)
                    if job["status"] != expected:
                        print(f"Unexpected: {request['objective']}: {job['result']['summary']}", file=sys.stderr)
                    gauge.read(expected.lower() if job["status"] == expected else "unexpected")
                assert (stage.home / "note.txt").read_text().strip() == f"round {number}"
    return gauge.report() and not gauge.endings["unexpected"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench soak", description=__doc__)
    parser.add_argument("--objectives", type=int, default=2000, help="in all; at least 50")
    total = parser.parse_args().objectives
    spoken = round(total * SPOKEN_SHARE)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        runs = (
            pool.submit(by_voice, Path(scratch, "voice"), spoken),
            pool.submit(by_api, Path(scratch, "api"), total - spoken),
        )
        for run in as_completed(runs):
            if error := run.exception():
                traceback.print_exception(error)
        flat = [not run.exception() and run.result() for run in runs]
    sys.exit(not all(flat))
