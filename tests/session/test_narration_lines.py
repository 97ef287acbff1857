"""What is said about each event."""

from assistant.core import events as e
from assistant.core.objectives import Origin, Outcome, Status, Tier
from assistant.core.questions import Expects, Question
from assistant.session.narration_lines import Kind, Line, Script
from assistant.voice.synthesis import Tone


def lines(kind, description, summary, status=Status.SUCCESS, seconds=0.1, answer=False, dictating=False):
    script = Script()
    events = [
        e.Started("words", Origin.TYPED, id="1"),
        e.Acting(1, kind, description, Tier.COMMAND, id="1"),
        e.Finished(Outcome("1", "words", status, summary, seconds=seconds), answer, id="1"),
    ]
    return [line for event in events if (line := script.line(event, dictating))]


def test_a_quick_command_gets_a_tone_and_a_slow_one_words():
    assert lines("click", "Click Save", "Clicked Save.") == [Line(Tone.DONE, Kind.RESULT)]
    assert lines("launch", "Open editor", "Opened it.", seconds=3) == [
        Line("Opening editor.", Kind.PROGRESS),
        Line("Opened it.", Kind.RESULT),
    ]


def test_a_file_is_always_said_to_have_been_written():
    assert lines("writefile", "Write a.txt", "Wrote a.txt.") == [Line("Wrote a.txt.", Kind.RESULT)]


def test_failures_and_answers_are_needed_even_in_quiet_mode():
    assert lines("click", "Click Save", "It is gone.", Status.FAILURE) == [Line("It is gone.", Kind.NEEDED)]
    assert lines("click", "Click =", "579.", answer=True) == [Line("579.", Kind.NEEDED)]


def test_a_stop_dictation_and_a_declined_read_back_are_met_with_silence():
    assert lines("click", "Click Save", "Stopped.", Status.STOPPED) == []
    assert lines("type", "Type", "Typed.", dictating=True) == []
    assert Script().line(e.Finished(Outcome("2", "", Status.DECLINED, "Left alone."), id="2")) is None


def test_options_are_read_out_only_where_they_differ():
    def asked(*options):
        return Script().line(e.Asked(Question("Which one?", Expects.NUMBER, options))).what

    assert "2, Files." in asked("Firefox", "Files")
    assert asked("Edit", "Edit") == "Which one?"


def test_a_long_failure_is_cut_at_a_sentence():
    (line,) = lines("click", "Click", "It failed. " * 100, Status.FAILURE)
    assert line.what.endswith("failed. There is more.")
    assert len(line.what) < 330
