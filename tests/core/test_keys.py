import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.keys import MODIFIERS, NAMED_KEYS, key_name, parse_chord

keys = st.sampled_from(sorted(NAMED_KEYS)) | st.sampled_from("abz09+-=,./éß")


@pytest.mark.parametrize(
    ("written", "chord"),
    [
        ("Ctrl+Shift+T", ("ctrl", "shift", "t")),
        ("t + control", ("ctrl", "t")),
        ("ctrl++", ("ctrl", "+")),
        ("+", ("+",)),
        ("Page_Down", ("pagedown",)),
        ("Return", ("enter",)),
        ("ArrowLeft", ("left",)),
        ("cmd+s", ("primary", "s")),
        ("ctrl+", None),
        ("ctrl+banana", None),
        ("", None),
    ],
)
def test_a_chord_is_read_as_people_and_models_write_it(written, chord):
    assert parse_chord(written) == chord


@given(st.lists(keys, min_size=1, max_size=4, unique=True))
def test_any_chord_survives_being_written_and_read(chord):
    read = parse_chord("+".join(chord))
    assert sorted(read) == sorted(chord)
    assert list(read) == sorted(read, key=lambda key: key not in MODIFIERS)


@given(st.text(max_size=12))
def test_whatever_is_read_is_a_key_under_its_own_name(written):
    assert all(key_name(key) == key for key in parse_chord(written) or ())
