"""The six ways in. Each is the real program in a process of its own, and gives a function from a goal to its cost.

The time runs from handing over the goal, or from its last sound, until the outcome is told. Only `--prompt` counts its
start, since the others stay open.
"""

import json
import os
import pty
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress

import httpx

from scripts.benchmarks.interfaces import driver
from scripts.benchmarks.interfaces.processes import ROOT, Failed, cold, module
from scripts.benchmarks.interfaces.table import Cost
from tests.support.audio import VirtualAudio, speech
from tests.support.operating import OPERATE
from tests.support.serving import TOKEN, Server
from tests.support.waiting import wait_for

VOICE = "en_US-ljspeech-medium"
PYTEST = (sys.executable, "-m", "pytest", "-qs", "-W", "ignore", "-p", "no:cacheprovider", "-c", os.devnull)
PATIENCE = 300
_POLL = 0.01


def spoken(goal):
    return speech(f"{goal[0].upper()}{goal[1:]}.", VOICE)


@contextmanager
def prompt(operate):
    yield lambda goal: cold([OPERATE, "--prompt", goal], operate.environment)[0]


def python(operate):
    return _driven(module("driver"), operate)


def pytest(operate):
    return _driven([*PYTEST, driver.__file__], operate)


@contextmanager
def _driven(argv, operate):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, env=operate.environment, cwd=ROOT, text=True, **pipes) as process:

        def do(goal):
            print(json.dumps(goal), file=process.stdin, flush=True)
            seconds, problem = json.loads(process.stdout.readline())
            if problem:
                raise Failed(problem)
            return Cost(seconds)

        assert "ready\n" in process.stdout
        yield do
        process.communicate()


@contextmanager
def client(operate):
    variables = operate.environment | {"OPERATE_FILES__FOLDER": operate.environment["HOME"]}
    with (
        Server(operate.folder, headless=False, **variables) as server,
        httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False) as http,
    ):
        yield http


@contextmanager
def api(operate):
    def do(goal):
        started = time.perf_counter()
        job = http.post("/api/tests", json={"objective": goal}).json()["job_id"]

        def ended():
            found = http.get(f"/api/tests/{job}").json()
            return found["status"] in ("SUCCESS", "FAILURE") and found

        if (found := wait_for(ended, PATIENCE, 3 * _POLL))["status"] != "SUCCESS":
            raise Failed(found["result"]["summary"])
        return Cost(time.perf_counter() - started)

    with client(operate) as http:
        yield do


@contextmanager
def terminal(argv, environment, ready):
    """A program on a terminal device, once it has drawn the bytes `ready`. Gives the keyboard."""
    outside, inside = pty.openpty()
    drawn = bytearray()

    def read():
        with suppress(OSError):
            while True:
                drawn.extend(os.read(outside, 65536))

    device = dict.fromkeys(("stdin", "stdout", "stderr"), inside)
    variables = environment | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "40"}
    with subprocess.Popen(argv, env=variables, start_new_session=True, **device) as process:
        os.close(inside)
        (reader := threading.Thread(target=read)).start()
        with open(outside, "w", encoding="utf-8", newline="") as keyboard:
            try:
                wait_for(lambda: ready in drawn, PATIENCE, _POLL)
                yield keyboard
            finally:
                process.terminate()
                reader.join()


@contextmanager
def tui(operate):
    """The goal is pasted. Its end is read from the history, which is written as the log is drawn."""

    def last_run():
        with closing(sqlite3.connect(operate.folder / "data/operate/history/history.sqlite3")) as history:
            query = "SELECT number, status, summary FROM runs WHERE status != 'unfinished' ORDER BY number DESC LIMIT 1"
            return history.execute(query).fetchone()

    def do(goal):
        before, started = last_run(), time.perf_counter()
        print(f"\x1b[200~{goal}\x1b[201~", end="\r", file=keyboard, flush=True)
        _, status, summary = wait_for(lambda: (run := last_run()) != before and run, PATIENCE, _POLL)
        if status != "success":
            raise Failed(summary)
        return Cost(time.perf_counter() - started)

    operate("history")  # which makes the file
    with terminal([OPERATE], operate.environment, b"earlier ones") as keyboard:
        yield do


@contextmanager
def voice(operate):
    """The wake word comes first, so that an open goal is not read back."""

    def do(goal):
        running.await_silence()
        audio.play(spoken(f"Operate, {goal}"))
        said = microphone.last_loud
        if (finished := running.next("finished"))["status"] != "success":
            raise Failed(f"{finished['objective']}: {finished['summary']}")
        return Cost(finished["time"] - said)

    with (
        VirtualAudio() as audio,
        audio.recording("mic.monitor") as microphone,
        closing(operate.start("--voice", **audio.environment)) as running,
    ):
        running.next("listening")
        yield do


DOORS = {"voice": voice, "TUI": tui, "cold": prompt, "API": api, "Python": python, "pytest": pytest}
