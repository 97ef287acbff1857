from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.voice.wording import sayable, sentences


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (f"Saved as {Path.home()}/greeting.txt.", "Saved as greeting dot text in your home folder."),
        ("Wrote /home/ada/Documents/report.pdf.", "Wrote report dot P D F in Documents."),
        (r"Opened C:\Users\Ada\Pictures\cat.jpeg", "Opened cat dot jpeg in Pictures"),
        ("Going to https://www.example.org/a/b?c=1.", "Going to example dot org."),
        ("Press Ctrl+Shift+T", "Press control Shift T"),
        ("It is -0.333333333333", "It is minus 0.3333"),
        ("123 + 456 is 579.", "123 + 456 is 579."),
        ("Call 02079460000", "Call 0 2 0 7 9 4 6 0 0 0 0"),
        ("Run 9f86d081884c7d65", "Run a long code"),
        ('Typed "•••".', "Typed hidden text."),
        ("one\ntwo.\nthree", "one. two. three"),
        ("Either and/or, on 1/2/2026", "Either and/or, on 1/2/2026"),
    ],
)
def test_paths_numbers_and_keys_are_said_as_a_person_would(written, said):
    assert sayable(written) == said


@given(st.text(alphabet="ab ,.;?/\\1\n", max_size=900) | st.text())
def test_any_text_is_cut_into_short_pieces_that_lose_no_letter(text):
    said = sayable(text)
    pieces = sentences(said)
    assert all(len(piece) <= 160 for piece in pieces)
    assert [*filter(str.isalnum, "".join(pieces))] == [*filter(str.isalnum, said)]
