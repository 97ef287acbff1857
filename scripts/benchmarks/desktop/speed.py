"""How long choosing a skill takes, and how a replay compares with the planner doing the same steps."""

import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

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


def replaying(folder):
    """Random weights cannot choose the right steps, so the planner is timed over as many steps of its own choosing.

    Only its one call a step counts: not loading the model, fixing a goal, looking, acting or checking the end.
    """
    with Stage() as stage:
        page = stage.browse(FORM)
        usual = {"environment": stage.environment, "skills": {"folder": folder}, "yes": True}
        with Assistant("none", **usual) as assistant:
            teach(assistant, "bill Ana for 20", *STEPS)
            replays = []
            for number in range(7):
                page.goto(FORM)
                replays.append(assistant.run(f"bill Bo for {number}").seconds)
                assert page.evaluate("out.textContent") == f"Bo owes {number}"
        replay = statistics.median(replays)
        print(f"replay of {len(STEPS)} steps: {replay:.2f} s")
        with Assistant(str(stand_in(full_size=True)), max_steps=1, **usual) as assistant:

            def one_step(number):
                # The skill does not fit this form, which sends the objective to the part of the planner that clicks.
                page.goto(FORM.replace("Customer", "Payer") + f"Step {number}")
                with closing(assistant.stream("bill Bo for 5")) as events:  # leaving early ends the objective
                    seconds = next(event.seconds for event in events if event.name == "thought" and event.screen)
                print(
                    f"  planner call {number}: {seconds:.1f} s"
                    + " (reads the fixed prompt; not counted)" * (not number)
                )
                return seconds

            one_step(0)
            model = sum(one_step(number) for number in range(1, len(STEPS) + 1))
    print(f"the planner's calls for as many: {model:.1f} s; replay is {model / replay:.0f}x faster")


def main():
    for measure in (choosing, replaying):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch))
