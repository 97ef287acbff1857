"""Typing, dictating and correcting in a real mousepad. What counts is the file that it saves."""

import pytest

from assistant.core.objectives import Status
from tests.support.commanding import hear, succeed
from tests.support.desktops import wait_for

either_sight = pytest.mark.parametrize("accessibility", [True, False], ids=["accessibility", "OCR alone"])


@pytest.fixture
def document(stage):
    """Opens a text in the editor, and gives a function that saves it and waits for it to be as expected."""
    path = stage.home / "letter.txt"

    def becomes(expected):
        stage.xdotool("key", "ctrl+s")
        try:
            wait_for(lambda: path.read_text() == expected, 20)
        finally:
            assert path.read_text() == expected

    def open_with(text=""):
        path.write_text(text)
        stage.start("mousepad", path)
        stage.xdotool("key", "ctrl+End")
        return becomes

    return open_with


def test_a_spoken_sentence_opens_types_and_saves(stage, assistant):
    outcome = succeed(assistant, "Open the text editor, type hello world, and save it as Greeting. TXT.", spoken=True)
    assert (stage.home / "greeting.txt").read_text() == "hello world"
    assert outcome.verified
    assert str(stage.home / "greeting.txt") in outcome.summary


def test_typed_text_arrives_exactly(document, assistant):
    becomes = document()
    succeed(assistant, 'type Salt and  "pepper", comma\nDone. and press enter', "type 'and press enter'")
    becomes('Salt and  "pepper", comma\nDone\nand press enter')


@either_sight
def test_three_sentences_are_dictated_and_corrected(document, open_assistant, accessibility):
    becomes = document()
    succeed(
        open_assistant(sight={"accessibility": accessibility}),
        "Start dictation.",
        "We meet on Monday at the bus stop, full stop.",
        "This is wrong.",
        "Scratch that.",
        "Bring a map, comma, a coat and some very old boots.",
        "Delete the last three words.",
        "Sandwiches, exclamation mark. New line.",
        "Replace Monday with Tuesday.",
        "Open the gate and click your heels, period.",
        "Stop dictation.",
        spoken=True,
    )
    becomes(
        "We meet on Tuesday at the bus stop. Bring a map, a coat and some Sandwiches!\n"
        "Open the gate and click your heels."
    )


@either_sight
def test_a_correction_leaves_text_alone_that_has_changed_meanwhile(stage, document, open_assistant, accessibility):
    becomes, assistant = document(), open_assistant(sight={"accessibility": accessibility})
    succeed(assistant, "type first part")
    stage.xdotool("type", " and my own")
    assert assistant.run("scratch that").status is Status.FAILURE
    becomes("first part and my own")


def test_text_that_was_there_before_is_edited_by_words_sentences_and_lines(document, assistant):
    becomes = document("One two three. Four five six.\nsecond line\nthe cafe\u0301 is shut")
    succeed(assistant, "capitalize the word the", "go to the end of the document", "delete the previous word")
    succeed(assistant, "move up one line, delete this line", "select five and type 5", "insert before two, type 1.5")
    succeed(assistant, "press space", "go to the end of the line", "select the last sentence")
    assert succeed(assistant, "read the selection").summary == "Four 5 six."
    becomes("One 1.5 two three. Four 5 six.\nThe cafe\u0301 is")


def test_a_word_that_is_not_in_the_text_changes_nothing(document, assistant):
    becomes = document("Mondays are long")
    outcome = assistant.run("replace Monday with Tuesday")
    assert (outcome.status, outcome.steps) == (Status.FAILURE, 0)
    succeed(assistant, "type !")
    becomes("Mondays are long!")


def test_keys_spelling_and_repeats_reach_the_editor(document, assistant):
    becomes = document()
    succeed(assistant, "Spell capital C-A-T.", "Select all, copy.", "Press End.", "Paste.", "Again.", spoken=True)
    succeed(assistant, "repeat that twice", "press backspace", "type s", "undo", "redo")
    succeed(assistant, "hold shift", "press home", "release shift", "cut", "type I live in Paris", "new line", "paste")
    becomes("I live in Paris\nCatCatCatCatCas")


def test_words_that_name_no_field_are_text(document, assistant):
    becomes = document("Rome\n")
    succeed(
        assistant, "type born in Rome and raised in York, then new line", "type t in the box, ", "type we ran into Bob."
    )
    becomes("Rome\nborn in Rome and raised in York\nt in the box, we ran into Bob.")


def test_dictation_ends_with_a_stop(document, assistant):
    becomes = document()
    succeed(assistant, "Start dictation.", "This is the first sentence.", "Question mark.", spoken=True)
    assert assistant.session.mode == "dictating"
    assistant.stop()
    wait_for(lambda: not assistant.session.mode)
    assert hear(assistant, "This is no command.").status is Status.FAILURE
    becomes("This is the first sentence?")


@either_sight
def test_a_menu_is_opened_and_chosen_from(stage, document, open_assistant, accessibility):
    document("text")
    succeed(open_assistant(sight={"accessibility": accessibility}), "open the File menu and choose Save As")
    assert wait_for(lambda: stage.desktop.active_window().title == "Save As")


def test_a_users_own_command_works_in_its_application_alone(stage, document, open_assistant, tmp_path):
    file = tmp_path / "commands.toml"
    file.write_text(
        """
        vocabulary = ["McAllister"]
        [[application.mousepad.command]]
        say = "sign [it] for {name}"
        do = ["type 'Regards, {name}'", "new line"]
        """
    )
    assistant = open_assistant(commands={"file": file})
    assert assistant.run("sign for Ada").status is Status.FAILURE
    becomes = document()
    succeed(assistant, "Sign it for mcallister.", spoken=True)
    succeed(assistant, 'sign for "x\' and press backspace"')
    becomes("Regards, McAllister\nRegards, x' and press backspace\n")
