"""How long choosing a skill takes, and how a replay compares with the planner doing the same steps."""

import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from assistant import Assistant
from assistant.skills.choosing import choices
from assistant.skills.files import skill_text
from assistant.skills.library import Library
from tests.support.desktops import Stage
from tests.support.lessons import click, on_paper, teach, type_into
from tests.support.models import stand_in

VERBS = "export print share archive review approve translate summarize duplicate schedule"
KINDS = "sales travel payroll stock safety budget audit tax staff client"
THINGS = "report invoice list chart form letter plan summary ledger rota"
FORM = """<label>Customer <input id=who></label> <label>Amount <input id=sum></label>
<button onclick="out.textContent = who.value + ' owes ' + sum.value">Prepare</button><p id=out>"""
STEPS = ("type Ana into Customer", "type 20 into Amount", "click Prepare")
FIRST_CHOICE = """import pathlib, sys, time
from assistant.skills.choosing import choices
from assistant.skills.library import Library
started = time.perf_counter()
assert choices(Library(pathlib.Path(sys.argv[1])), "print the tax form for May")
print(time.perf_counter() - started)"""


def choosing(folder):
    phrases = [" ".join(words) for words in itertools.product(VERBS.split(), ["the"], KINDS.split(), THINGS.split())]
    for number, phrase in enumerate(phrases):
        skill = on_paper(f"{phrase} for March", click("File"), type_into("Month", "March"), click("OK"))
        (folder / f"{number}.toml").write_text(skill_text(skill))
    library, times = Library(folder), []
    library.problems()
    for phrase in phrases[::5]:
        started = time.perf_counter()
        found = choices(library, f"please {phrase} for April")
        times.append((time.perf_counter() - started) * 1000)
        assert [each.skill.name for each in found] == [f"{phrase} for March"]
    first = float(subprocess.check_output([sys.executable, "-c", FIRST_CHOICE, folder])) * 1000
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"choosing among {len(phrases)} skills: {median:.1f} ms, p95 {p95:.1f} ms; a process's first {first:.0f} ms")


def cpu_seconds():
    """Of the assistant and its model's worker. The desktop's programs do the same work either way."""
    here = psutil.Process()
    workers = [child for child in here.children() if "python" in child.name()]
    return sum(sum(process.cpu_times()[:2]) for process in (here, *workers))


def timed(work):
    started, used = time.perf_counter(), cpu_seconds()
    result = work()
    return time.perf_counter() - started, cpu_seconds() - used, result


def replaying(folder):
    """Random weights cannot choose the right steps, so the planner is timed over as many steps of its own choosing.

    Only its time up to the reply for the last of them counts, without the loading of the model.
    """
    with Stage() as stage:
        page = stage.browse(FORM)
        usual = {"environment": stage.environment, "skills": {"folder": folder}, "yes": True}
        with Assistant("none", **usual) as assistant:
            teach(assistant, "bill Ana for 20", *STEPS)
            replays = []
            for number in range(7):
                page.goto(FORM)
                replays.append(timed(lambda number=number: assistant.run(f"bill Bo for {number}"))[:2])
                assert page.evaluate("out.textContent") == f"Bo owes {number}"
        wall, cpu = (statistics.median(column) for column in zip(*replays, strict=True))
        with Assistant(str(stand_in(full_size=True)), max_steps=1, **usual) as assistant:

            def one_step(number):
                page.goto(FORM)
                page.evaluate(f"who.value = 'Bo'; out.textContent = 'Step {number}'")
                calls = [event for event in assistant.stream("get Bo's bill ready") if event.name == "thought"]
                return next(call.seconds for call in calls if call.screen)

            one_step(0)
            steps = [timed(lambda number=number: one_step(number + 1)) for number in range(len(STEPS))]
    model = sum(seconds for _, _, seconds in steps)
    model_cpu = sum(used * seconds / whole for whole, used, seconds in steps)
    print(f"replay of {len(STEPS)} steps: {wall:.2f} s ({cpu:.2f} CPU-s)")
    print(f"the planner's calls for as many: {model:.1f} s ({model_cpu:.1f} CPU-s)")
    print(f"replay is {model / wall:.0f}x faster ({model_cpu / cpu:.0f}x in CPU time)")


def main():
    for measure in (choosing, replaying):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch))
