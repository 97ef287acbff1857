"""A user's program, and a user's test. Each does the goals on its input, and says how long each took."""

import json
import sys
import time
from pathlib import Path

import pytest


def obey(do):
    print("\nready", flush=True)
    for line in sys.stdin:
        started = time.perf_counter()
        try:
            outcome = do(json.loads(line))
            problem = "" if outcome.status == "success" else outcome.summary
        except AssertionError as error:
            problem = str(error)
        print(json.dumps([time.perf_counter() - started, problem]), flush=True)


@pytest.fixture
def operate_options():
    """The benchmark's desktop, in place of a new one."""
    return {"headless": False, "files": {"folder": Path.home()}}


def test_goals(operate):
    obey(operate.do)


if __name__ == "__main__":
    from assistant import Assistant

    with Assistant() as assistant:
        obey(assistant.run)
