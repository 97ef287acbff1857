"""Many clients against a server that is killed again and again. Each job types one word into a terminal."""

import itertools
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import httpx

from tests.support.desktops import wait_for
from tests.support.serving import TOKEN, Server

_ASKING_INTERVAL = 0.25


@dataclass
class Tally:
    accepted: int
    succeeded: int
    interrupted: int
    lost: list  # unknown to the server, failed for another reason, or called a success and never typed
    twice: list


def crash_test(stage, folder, jobs, clients, kills):
    typed = folder / "typed"
    stage.start("xterm", "-e", "sh", "-c", f"stty -icanon; exec cat > {typed}")
    wait_for(typed.exists)
    words, ended = map("w{}w".format, itertools.count()), {}

    def start(port):
        return Server(folder, port=port, headless=False, **stage.environment).__enter__()

    def client(count):
        with httpx.Client(
            base_url=url, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False, timeout=60
        ) as http:

            def submit():
                word = next(words)  # a new one for each try: an unanswered request may have been accepted
                with suppress(httpx.TransportError):
                    return word, http.post("/api/tests", json={"objective": f'type "{word}"'}).json()["job_id"]

            def outcome(id):
                with suppress(httpx.TransportError):
                    job = http.get(f"/api/tests/{id}").json()
                    return job.get("status") not in ("QUEUED", "RUNNING") and job

            for _ in range(count):
                word, id = _until(submit)
                ended[word] = _until(outcome, id)

    server = start(0)
    url = server.url
    try:
        with ThreadPoolExecutor(clients) as pool:
            working = [pool.submit(client, len(range(number, jobs, clients))) for number in range(clients)]
            for kill in range(1, kills + 1):
                _until(
                    lambda due: len(ended) >= due or all(each.done() for each in working), kill * jobs // (kills + 1)
                )
                server.kill()
                server = start(url.rpartition(":")[2])
            for each in working:
                each.result()
    finally:
        server.__exit__()

    times = Counter(re.findall(r"w\d+w", typed.read_text()))
    succeeded = [word for word, job in ended.items() if job.get("status") == "SUCCESS" and times[word]]
    interrupted = [word for word, job in ended.items() if "not run again" in job.get("result", {}).get("summary", "")]
    lost = [job for word, job in ended.items() if word not in succeeded + interrupted]
    return Tally(len(ended), len(succeeded), len(interrupted), lost, [word for word in times if times[word] > 1])


def _until(probe, *arguments):
    deadline = time.monotonic() + 240
    while not (found := probe(*arguments)):
        assert time.monotonic() < deadline, "The server did not come back"
        time.sleep(_ASKING_INTERVAL)
    return found
