"""The job API and the pytest plugin: crashes, status latency, fuzzing, and the example suite on one and two workers."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from tests.support.crashing import crash_test
from tests.support.desktops import Stage
from tests.support.serving import TOKEN, Server, loopback_only

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
PAUSE = 0.01  # between one client's status requests


def crashes(folder, size):
    with Stage(size=(800, 600)) as stage:
        tally = crash_test(stage, folder, jobs=size or 500, clients=20, kills=5)
    print(f"20 clients, 5 kills: {tally}")
    return not tally.lost and not tally.twice


def latency(folder, size):
    """Idle and busy rounds take turns. The job launches, types, walks the accessibility tree and reads by OCR."""
    objective = (
        "type the quick brown fox jumps over the lazy dog, verify that Error is not visible, open the Search menu,"
        " verify that Timeout is not visible, press escape and verify that fox is visible"
    )
    idle, busy = [], []
    with Server(folder) as server:
        http = httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False)

        def ask(id, times):
            time.sleep(PAUSE)
            started = time.perf_counter()
            status = http.get(f"/api/tests/{id}").json()["status"]
            times.append(time.perf_counter() - started)
            return status

        server.run(objective, launch=["mousepad"])
        for _ in range(size or 10):
            id = server.submit(objective, launch=["mousepad"])
            while (status := ask(id, busy)) in ("QUEUED", "RUNNING"):
                pass
            assert status == "SUCCESS", server.job(id)
            # The same answer, with no result, while the server has nothing to do but wait for a window.
            id = server.occupy()
            for _ in range(200):
                ask(id, idle)
            server.curl(f"/api/tests/{id}/cancel", b"")
    p95 = {}
    for name, times in (("idle", idle), ("busy", busy)):
        p95[name] = statistics.quantiles(times, n=20)[-1]
        print(f"{name}: median {statistics.median(times) * 1e3:.2f} ms, p95 {p95[name] * 1e3:.2f} ms, n={len(times)}")
    print(f"p95 while a job runs: {p95['busy'] / p95['idle']:.1f} times idle")
    return p95["busy"] <= 5 * p95["idle"]


def fuzzing(folder, size):
    from tests.support.fuzzing import fuzz

    with loopback_only() as namespace, Server(folder, namespace=namespace) as server:
        result = fuzz(server, TOKEN, examples=size or 100)
    print(result.stdout[result.stdout.rfind("SUMMARY") :] if result.returncode == 0 else result.stdout + result.stderr)
    return result.returncode == 0


def suite(folder, size):
    """One run on one worker before every five on two."""
    seconds, passed = {1: [], 2: []}, 0
    for number in range(size or 20):
        for workers in (1, 2) if number % 5 == 0 else (2,):
            command = [sys.executable, "-m", "pytest", "-q", EXAMPLES, "-n", str(workers), "--operate-model", "none"]
            with loopback_only() as namespace:
                started = time.perf_counter()
                command = [*namespace, "env", f"XDG_DATA_HOME={folder}", *command]
                output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
                seconds[workers].append(time.perf_counter() - started)
            good = bool(re.search(r"^10 passed", output, re.MULTILINE))
            passed += good and workers == 2
            print(f"-n {workers}: {seconds[workers][-1]:.1f} s" if good else output, flush=True)
    one, two = statistics.median(seconds[1]), statistics.median(seconds[2])
    print(f"{passed} of {len(seconds[2])} runs passed under -n 2; {one:.1f} s against {two:.1f} s, {one / two:.2f}x")
    return passed == len(seconds[2])


PARTS = {part.__name__: part for part in (crashes, latency, fuzzing, suite)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench server", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="default: each in turn")
    parser.add_argument("--size", type=int, help="jobs, rounds, examples or runs")
    arguments = parser.parse_args()
    results = []
    for name in [arguments.part] if arguments.part else PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(PARTS[name](Path(scratch), arguments.size))
    sys.exit(not all(results))
