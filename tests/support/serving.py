"""`operate serve` as a process of its own, spoken to with curl."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.confined import confine
from tests.support.waiting import wait_for

TOKEN = "token-for-tests"


@contextmanager
def loopback_only():
    """A network namespace with only loopback. Gives the words that put a command inside it."""
    command = confine(["sh", "-c", "echo ready; exec cat"])
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"ready\n"
        yield [
            "nsenter",
            f"--target={holder.pid}",
            "--net",
            *(["--user", "--preserve-credentials"] * bool(os.geteuid())),
        ]


@contextmanager
def browser_inside(namespace, folder):
    from playwright.sync_api import sync_playwright

    launcher = folder / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {" ".join(namespace)} {shutil.which("chromium")} "$@"\n')
    launcher.chmod(0o700)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=launcher) as browser:
        yield browser


@dataclass
class Reply:
    status: int
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """Its history, settings and runtime files are in `folder`, so a second one there is a restart."""

    def __init__(self, folder: Path, *arguments, namespace=(), port=0, headless=True, **variables):
        self.folder, self.namespace = folder, list(namespace)
        (folder / "run").mkdir(mode=0o700, parents=True, exist_ok=True)
        self.environment = {
            **os.environ,
            "OPERATE_TOKEN": TOKEN,
            "OPERATE_MODEL": "none",
            "OPERATE_FILES__FOLDER": str(folder),
            **variables,
            **{f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CONFIG", "DATA", "STATE")},
            "XDG_RUNTIME_DIR": str(folder / "run"),
        }
        serve = ["serve", "--port", str(port), *(["--headless"] if headless else []), *arguments]
        self.command = [*namespace, sys.executable, "-m", "assistant", *serve]

    def __enter__(self):
        self.process = subprocess.Popen(self.command, env=self.environment, stdout=subprocess.PIPE, text=True)
        self.welcome = "".join(self.process.stdout.readline() for _ in range(4))
        assert self.welcome, "The server did not start"
        self.url = re.search(r"http://[^/]+", self.welcome)[0]
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.communicate(timeout=60)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def curl(self, path, body=None, *options, token=TOKEN):
        command = [*self.namespace, "curl", "-sS", "--noproxy", "*", "-w", "%{http_code}", self.url + path, *options]
        command += ["-H", f"Authorization: Bearer {token}"] if token else []
        command += ["--data-binary", "@-"] if body is not None else []
        sent = body if isinstance(body, bytes) else json.dumps(body).encode()
        output = subprocess.run(command, input=sent, stdout=subprocess.PIPE, check=True).stdout
        return Reply(int(output[-3:]), output[:-3])

    def submit(self, objective, **fields):
        reply = self.curl("/api/tests", {"objective": objective, **fields})
        assert reply.status == 202, reply.body
        return reply.json["job_id"]

    def job(self, id):
        return self.curl(f"/api/tests/{id}").json

    def reaches(self, id, *statuses):
        return wait_for(lambda: (job := self.job(id))["status"] in statuses and job, timeout=120, interval=0.1)

    def run(self, objective, **fields):
        return self.reaches(self.submit(objective, **fields), "SUCCESS", "FAILURE")

    def occupy(self):
        """A job that runs until it is ended."""
        id = self.submit("press shift", launch=["sleep", "600"])
        self.reaches(id, "RUNNING")
        return id
