"""Jobs that reach the planner. The model is a scripted double; the server, the desktop and the program are real."""

import pytest

from tests.support.scripted import SUCCESS, ScriptedModel
from tests.support.serving import Server


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("planned"), OPERATE_MODEL=model.url, OPERATE_CONTROL__CHECK_SECONDS="1"
    ) as ours:
        yield ours


def test_a_models_word_does_not_pass_a_test_and_its_calls_are_on_record(server, model):
    model.moves = [{"action": "left_click", "coordinate": [500, 700]}, SUCCESS]
    job = server.run("make sure that the sums come out right", launch=["galculator"])
    assert job["status"] == "FAILURE" and "Only the model says" in job["result"]["summary"]
    record = server.curl(f"/api/runs/{job['job_id']}").json
    [step] = record["steps"]
    call = step["calls"][-1]
    assert "sums come out right" in call["prompt"] and "left_click" in call["reply"] and call["point"]
    [asked_about] = [shot for shot in record["screenshots"] if shot["number"] == call["screenshot"]]
    assert "7" in [element["text"] for element in asked_about["elements"]]
    assert len(step["calls"]) + len(record["closing_calls"]) == job["result"]["model_calls"] == len(model.calls)


def test_the_planner_is_not_asked_to_get_around_a_missing_control(server, model):
    model.calls.clear()
    assert server.run("click Checkout", launch=["galculator"])["status"] == "FAILURE"
    assert model.calls == []
    server.run("click Checkout", launch=["galculator"], strict=False)
    assert model.calls
