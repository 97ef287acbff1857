"""Learning from the planner and being repaired by it. The model is a scripted double; all else is real."""

import pytest

from assistant.core.actions import RunCode
from assistant.core.objectives import Step, Tier
from assistant.skills.learning import learn
from tests.support.lessons import teach
from tests.support.scripted import ScriptedModel

PANEL = """<button onclick="box.hidden = false">{opener}</button><div id=box hidden>
<label><input type=checkbox id=Shade>Shade</label> <label><input type=checkbox id=Ruler>Ruler</label></div>"""


@pytest.fixture
def model():
    with ScriptedModel(native=False) as double:
        yield double


def script(model, *names, proof=True):
    model.proof = {"kind": "checked", "name": names[-1]} if proof else {"kind": "none"}
    model.moves = [*({"action": "click", "target": name} for name in names), {"action": "done"}]


def skills(assistant):
    return assistant.session.skills.library.all()


def test_a_verified_run_becomes_a_skill_that_asks_once_and_needs_no_model(stage, open_assistant, model, user):
    page, assistant = stage.browse(PANEL.format(opener="Extras")), open_assistant(model=model.url)
    for options, proof in (({}, False), ({"strict": True}, True), ({}, True)):
        assert not skills(assistant)
        page.goto(PANEL.format(opener="Extras"))
        script(model, "Extras", "Shade", proof=proof)
        assert assistant.run("treat me to some Shade", **options).status == "success"
    user.answers += [True]
    for _ in range(2):
        page.goto(PANEL.format(opener="Extras"))
        outcome = assistant.run("treat me to some Ruler")
        assert page.evaluate("[Shade.checked, Ruler.checked]") == [False, True]
        assert (outcome.verified, outcome.model_calls) == (True, 0)
    assert [question.text[:5] for question in user.questions] == ["I did"]


def test_a_step_that_no_longer_fits_goes_to_the_planner_and_its_repair_is_kept(stage, open_assistant, model, user):
    page = stage.browse(PANEL.format(opener="Extras"))
    assistant = open_assistant(model=model.url)
    teach(assistant, "treat me to some Shade", "click Extras", "check Shade")
    page.goto(PANEL.format(opener="Gadgets"))
    assert assistant.run("treat me to some Ruler", strict=True).status == "failure"
    assert not model.calls
    script(model, "Gadgets", "Ruler")
    user.answers += [True] * 3
    assert assistant.run("treat me to some Ruler").verified
    page.goto(PANEL.format(opener="Gadgets"))
    assert assistant.run("treat me to some Shade").model_calls == 0
    assert page.evaluate("[Shade.checked, Ruler.checked]") == [True, False]
    assert [len(skill.ways) for skill in skills(assistant)] == [2]


def test_yes_in_advance_does_not_cover_a_command_that_the_model_wrote(stage, open_assistant, user, tmp_path):
    made = tmp_path / "made"
    step = Step(RunCode(f"touch {made}", sandboxed=False), Tier.PLANNER, "", 0.0)
    assistant = open_assistant(yes=True)
    assistant.session.skills.library.keep(learn("freshen things up", [step], {}))
    assert assistant.run("freshen things up").status == "declined"
    assert not made.exists()
    user.answers += [True]
    assistant.run("freshen things up")
    assert made.exists()
