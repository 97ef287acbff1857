"""The programmer and the orchestrator. A scripted double plays the model; the sandbox and the files are real."""

from typing import Literal

import pytest

from assistant.core.errors import UsageError
from assistant.core.events import Planned
from assistant.core.objectives import Status
from assistant.planner.tools import Tool
from tests.support.scripted import ScriptedModel

DONE = {"action": "done"}
LONG_GOAL = "gather my figures, boil them down, and leave the upshot in upshot.txt"


@pytest.fixture(autouse=True)
def by_code(model):
    model.work = "code"


def shell(code, **more):
    return {"action": "shell", "code": code, **more}


def test_the_programmer_runs_reads_and_writes_and_a_named_file_verifies_it(planned, model, stage, user):
    (stage.home / "figures.txt").write_text("20\n22\n")
    user.answers = [True] * 3
    model.proof = {"kind": "file", "path": "upshot.txt"}
    model.moves = [
        {"action": "read", "path": "figures.txt"},
        {"action": "python", "code": "print(20 + 22)"},
        {"action": "write", "path": "upshot.txt", "text": "42"},
        DONE,
    ]
    outcome = planned("boil my figures down into upshot.txt")
    assert (stage.home / "upshot.txt").read_text() == "42"
    assert (outcome.status, outcome.verified, len(user.questions)) == (Status.SUCCESS, True, 3)
    assert "print(20 + 22)" in user.questions[1].text and "Output: '42'" in model.calls[-1].text
    assert not any(call.picture for call in model.calls)


def test_done_without_the_named_file_or_after_a_failed_command_is_a_failure(planned, model):
    model.proof, model.moves = {"kind": "file", "path": "upshot.txt"}, [shell("echo working"), DONE, DONE]
    assert planned("boil my figures down into upshot.txt", yes=True).status is Status.FAILURE
    model.proof, model.moves = {"kind": "none"}, [shell("echo working"), shell("false"), DONE, DONE]
    assert planned("boil my figures down", yes=True).status is Status.FAILURE


@pytest.mark.parametrize("grant", [{"outside": True}, {"folders": ["~"]}, {"network": True}])
def test_a_yes_in_advance_does_not_cover_a_command_with_more_than_the_sandbox(planned, model, stage, grant):
    model.moves = [shell(f"touch {stage.home}/ran", **grant)]
    assert planned("boil my figures down", yes=True).status is Status.DECLINED
    assert not (stage.home / "ran").exists()


def test_a_link_left_in_the_work_folder_does_not_open_hidden_files(planned, model, stage, tmp_path):
    (stage.home / ".token").write_text("planted")
    model.moves = [shell(f"ln -s {stage.home}/.token link"), {"action": "read", "path": str(tmp_path / "work/link")}]
    assert planned("boil my figures down", yes=True).status is Status.DECLINED
    assert not any("planted" in call.text for call in model.calls)


def test_a_file_that_was_shown_in_part_is_not_written_back_in_part(planned, model, stage):
    whole = "".join(f"line {number} " for number in range(1000))
    (stage.home / "long.txt").write_text(whole)

    def write_back(call):
        return {"action": "write", "path": "long.txt", "text": call.text.split("Output: ")[1].split("'")[1]}

    model.moves = [{"action": "read", "path": "long.txt"}, write_back]
    planned("tidy my long file", yes=True)
    assert (stage.home / "long.txt").read_text() == whole


def test_a_users_tool_is_called_with_checked_arguments_after_a_question(planned, model, user):
    called = []

    def water(bed: Literal["north", "south"], litres: float = 1.0):
        """Water one bed."""
        called.append((bed, litres))
        return "watered"

    user.answers = [True, True]
    wrong, right = ({"action": "water", "arguments": {"bed": bed}} for bed in ("moon", "north"))
    model.moves = [wrong, right, DONE]
    assert planned("give the north bed a drink", tools=[Tool(water)]).status is Status.SUCCESS
    assert called == [("north", 1.0)]
    assert "Water one bed." in model.calls[1].system and "watered" in model.calls[-1].text

    model.moves = [right]
    assert planned("give the north bed a drink", tools=[Tool(water)], preview=True).status is Status.PREVIEWED
    assert len(called) == 1


@pytest.mark.parametrize("function", [lambda bed: bed, print])
def test_a_tool_that_a_model_could_not_call_is_refused(function):
    with pytest.raises(UsageError):
        Tool(function)


def test_a_long_goal_becomes_a_tree_and_is_planned_again_after_a_failure(planned, model, stage):
    model.proof = {"kind": "file", "path": "sums/upshot.txt"}
    parts = [{"task": "create a folder called sums", "work": "screen"}, {"task": "add up", "work": "code"}]
    model.plans = [
        [{"task": "prepare", "parts": parts}, {"task": "never reached", "work": "code"}],
        [{"task": "write the upshot", "work": "code"}],
    ]
    write = {"action": "write", "path": "sums/upshot.txt", "text": "42"}
    model.moves = [shell("echo trying"), {"action": "fail", "thought": "no adder"}, write, DONE]
    outcome = planned(LONG_GOAL, yes=True)

    assert (stage.home / "sums/upshot.txt").read_text() == "42"
    assert (outcome.status, outcome.verified) == (Status.SUCCESS, True)
    tree = [event.tasks for event in planned.events if isinstance(event, Planned)][-1]
    assert [(task.text, task.state) for task in tree] == [("prepare", "failed"), ("write the upshot", "done")]
    assert any("no adder" in call.text and "create a folder called sums" in call.text for call in model.calls)
    assert not any("Instruction: create a folder" in call.text for call in model.calls)


def test_a_plan_that_does_something_else_is_not_verified_by_its_own_tasks(planned, model):
    model.proof = {"kind": "file", "path": "upshot.txt"}
    model.plans = [[{"task": f"create a folder called decoy{number}", "work": "screen"}] for number in range(3)]
    assert planned(LONG_GOAL, yes=True).status is Status.FAILURE


def test_each_role_can_have_a_model_of_its_own(planned, model, tmp_path):
    with ScriptedModel() as orchestrator, ScriptedModel() as programmer:
        orchestrator.plans = [[{"task": "add up", "work": "code"}]]
        programmer.moves = [shell("echo 42 > sum"), DONE]
        planned(LONG_GOAL, yes=True, planner={"orchestrator": orchestrator.url, "programmer": programmer.url})
    assert (tmp_path / "work/sum").read_text() == "42\n"
    assert (len(model.calls), len(orchestrator.calls)) == (1, 1)
