import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from assistant.control.privacy import Privacy, doubtful_texts
from assistant.core.events import Asked, Seen, as_json
from assistant.core.geometry import Box
from assistant.core.questions import Question
from assistant.core.screen import Element, Role, Screen


@given(st.text(min_size=4, max_size=20), st.text(max_size=10), st.text(max_size=10))
def test_a_secret_is_gone_from_any_text_around_it(secret, before, after):
    assume(secret.strip() and "•" not in secret)
    assert secret not in Privacy({"password": secret}).scrub(before + secret + after)


def test_text_to_type_is_hidden_until_its_field_is_known():
    privacy = Privacy({}, doubtful=["Ada", "hunter2"])
    sentence = "type Ada into Name and type hunter2 into Code"
    assert privacy.scrub(sentence) == "type ••• into Name and type ••• into Code"
    privacy.release("ada")
    privacy.hide("hunter2")
    privacy.release_all()
    assert privacy.scrub(sentence) == "type Ada into Name and type ••• into Code"


def test_a_password_that_speech_spelt_differently_stays_hidden():
    privacy = Privacy({}, doubtful=["hunter underscore two"])
    privacy.hide("hunter_two")
    privacy.release_all()
    assert privacy.scrub("type hunter underscore two") == "type •••"


def test_a_named_secret_is_typed_but_only_its_name_is_shown():
    privacy = Privacy({"pin": "4711"}, doubtful=["{pin}"])
    privacy.hide("{pin}")
    assert privacy.fill("{pin} {other}") == "4711 {other}"
    assert privacy.scrub("type {pin}, which is 4711") == "type {pin}, which is •••"


def test_every_part_of_an_event_is_scrubbed():
    privacy = Privacy({"password": "hunter2"})
    asked = privacy.scrubbed(Asked(Question("Type hunter2?", options=("hunter2",))))
    seen = privacy.scrubbed(Seen(1, (), 0, Screen((Element("hunter2", Role.TEXT, Box(0, 0, 1, 1)),), (), None, None)))
    assert "hunter2" not in str(as_json(asked))
    assert seen.screen.elements[0].text == "•••"


@pytest.mark.parametrize(
    "goal",
    [
        "log in as ada with the password hunter2",
        "log in, my password is hunter2.",
        "sign in with 'ada' and 'hunter2'",
        "somehow put hunter2 in the second box",
    ],
)
def test_a_password_in_an_open_goal_is_held_back(goal):
    assert "hunter2" not in Privacy({}, doubtful=doubtful_texts(goal)).scrub(goal)
