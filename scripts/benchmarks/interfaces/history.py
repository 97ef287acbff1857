"""What piles up: a history of 100,000 steps and a library of 1,000 skills, each against a new one."""

import sqlite3
import time
from contextlib import closing

from scripts.benchmarks.interfaces.doors import DOORS, client
from scripts.benchmarks.interfaces.jobs import TYPED, desk
from scripts.benchmarks.interfaces.processes import cold
from scripts.benchmarks.interfaces.prose import SENTENCES
from scripts.benchmarks.interfaces.table import Cost, middle
from tests.support.operating import OPERATE

STEPS_A_RUN = 4


def measure(table):
    with desk() as (stage, operate):
        stage.start("mousepad")
        operate("--prompt", "type hello")
        new = dict(_costs(operate, table.interfaces))
        for steps in (10_000, 100_000):
            _fill(operate.folder / "data/operate/history/history.sqlite3", steps)
            for (job, interface), cost in _costs(operate, table.interfaces if steps > 10_000 else ["cold"]):
                table.add(f"{job} with {{}} steps", interface, cost, new[job, interface], "a new history", steps)

        assert operate("skills", "teach", "greet Ada warmly", "type Ada").returncode == 0
        [taught] = (operate.folder / "data/operate/skills").glob("*.toml")
        interfaces = [each for each in table.interfaces if each in ("cold", "Python")]
        one = {interface: _goal(operate, interface, "greet Bo warmly") for interface in interfaces}
        for count in (100, 1000):
            for number in range(1, count):
                other = taught.read_text().replace("greet", f"task{number}").replace("warmly", f"way{number}")
                taught.with_name(f"task-{number}.toml").write_text(other)
            for interface in interfaces:
                cost = _goal(operate, interface, "greet Bo warmly")
                table.add("replay one of {} skills", interface, cost, one[interface], "one skill", count)


def _costs(operate, interfaces):
    for interface in (each for each in interfaces if each in TYPED):
        yield ("press a key", interface), _goal(operate, interface, "press escape")
    for job, words in {"list runs": [], "show a run": ["show", "last"]}.items():
        yield (job, "cold"), middle(cold([OPERATE, "history", *words], operate.environment)[0] for _ in range(3))
    if "API" in interfaces:
        with client(operate) as http:
            yield ("list runs", "API"), middle(_get(http, "/api/runs?limit=1") for _ in range(21))


def _goal(operate, interface, goal):
    with DOORS[interface](operate) as do:
        return middle(do(goal) for _ in range(3))


def _get(http, path):
    started = time.perf_counter()
    http.get(path).raise_for_status()
    return Cost(time.perf_counter() - started)


def _fill(file, steps):
    """Made-up runs, written straight into the file."""
    with closing(sqlite3.connect(file)) as history, history:
        [(present,)] = history.execute("SELECT count(*) FROM steps")
        for number in range(present, steps, STEPS_A_RUN):
            run, text = f"made-up-{number}", SENTENCES[number % len(SENTENCES)]
            history.execute(
                "INSERT INTO runs (id, started, status, steps, objective) VALUES (?, ?, 'success', ?, ?)",
                (run, time.time(), STEPS_A_RUN, text),
            )
            history.executemany(
                "INSERT INTO steps (run, number, time, ok, description) VALUES (?, ?, ?, 1, ?)",
                [(run, step, time.time(), text) for step in range(1, STEPS_A_RUN + 1)],
            )
