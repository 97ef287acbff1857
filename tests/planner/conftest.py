import pytest

from tests.support.scripted import ScriptedModel


@pytest.fixture
def model():
    """A scripted double for the model."""
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def planned(open_assistant, model, tmp_path):
    """Runs a goal on the real desktop with the scripted model. The events are in `planned.events`."""

    def run(goal, *, secrets=None, **settings):
        usual = {"shell": {"work_folder": tmp_path / "work"}, "skills": {"learn": False}, "model": model.url}
        with open_assistant(**usual | settings) as assistant:
            run.events = list(assistant.stream(goal, secrets=secrets))
        return run.events[-1].outcome

    return run
