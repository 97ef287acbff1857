"""Nothing risky happens without a yes, by any route, and no password is kept."""

import time

import pytest

from assistant.core.objectives import Origin
from tests.support.commanding import hear
from tests.support.desktops import wait_for

SHOP = """<body style="font: 18px sans-serif; margin: 30px">
<p><button onclick="log.push('deleted')">Delete</button> <button onclick="log.push('saved')">Save</button>
<form onsubmit="log.push('sent'); return false"><input id=chat aria-label=Note> <button>Send</button></form>
<p><label>Access <input id=secret type=password></label>
<script>log = []; keys = []; onkeydown = event => keys.push(event.key)</script>"""


def overheard(assistant, text):
    return hear(assistant, text, Origin.OVERHEARD)


def test_from_an_open_microphone_risky_things_are_asked_about_and_harmless_ones_done(stage, assistant, user):
    page = stage.browse(SHOP)
    assert overheard(assistant, "Click Save.").status == "success"
    assert overheard(assistant, "Click Delete.").status == "declined"
    assert overheard(assistant, "Type hi into Note and press enter.").status == "declined"
    assert page.evaluate("log") == ["saved"]
    assert [question.risk for question in user.questions] == ["delete", "send"]
    user.answers = [True]
    overheard(assistant, "Press enter.")
    assistant.run("click Delete")
    assert page.evaluate("log") == ["saved", "sent", "deleted"]


def test_a_line_in_a_terminal_runs_only_after_a_yes(stage, assistant, user):
    stage.start("xterm", "-e", "bash", "--norc")
    assert overheard(assistant, "Type touch ran and press enter.").status == "declined"
    assert overheard(assistant, "Press control J.").status == "declined"
    assert "touch ran" in user.questions[0].text
    assert not (stage.home / "ran").exists()
    assistant.run("press enter")
    wait_for((stage.home / "ran").exists)


def test_with_nobody_to_ask_a_file_is_overwritten_only_with_yes_in_advance(stage, operate):
    (todo := stage.home / "todo.txt").write_text("old")
    goal = ("--prompt", "create a file called todo.txt containing buy milk")
    assert (operate(*goal).returncode, todo.read_text()) == (3, "old")
    assert (operate("--yes", *goal).returncode, todo.read_text().strip()) == (0, "buy milk")


@pytest.mark.parametrize("key", ["space", "Return"])
def test_a_key_confirms_without_reaching_the_application(stage, operate, key):
    page = stage.browse(SHOP)
    (todo := stage.home / "todo.txt").write_text("old")
    running = operate.start()
    running.tell("create a file called todo.txt containing new")
    asked = running.next("asked")
    wait_for(lambda: time.time() > asked["time"] + 0.5)
    stage.xdotool("key", key)
    assert running.next("finished")["status"] == "success"
    assert (todo.read_text().strip(), page.evaluate("keys")) == ("new", [])


def test_enter_is_no_yes_once_the_user_has_pressed_another_key(stage, operate):
    page = stage.browse(SHOP)
    (todo := stage.home / "todo.txt").write_text("old")
    running = operate.start()
    running.tell("create a file called todo.txt containing new")
    running.next("asked")
    stage.xdotool("key", "Left")

    def arrives():
        stage.xdotool("key", "Return")
        return "Enter" in page.evaluate("keys")

    wait_for(arrives)
    running.tell("no")
    assert (running.next("finished")["status"], todo.read_text()) == ("declined", "old")


def test_a_question_lapses_to_no_and_an_earlier_yes_does_not_count(stage, operate):
    (todo := stage.home / "todo.txt").write_text("old")
    running = operate.start(OPERATE_CONTROL__QUESTION_SECONDS="0.5")
    running.tell("yes")
    running.tell("create a file called todo.txt containing new")
    assert (running.next("finished")["status"], todo.read_text()) == ("declined", "old")


@pytest.mark.parametrize("goal", ["type Zq7-hunter into Access", "click Access and type Zq7-hunter"])
def test_a_password_is_typed_and_appears_nowhere(stage, operate, goal):
    page = stage.browse(SHOP)
    done = operate("--json", "--log-level", "debug", "--prompt", goal)
    assert page.evaluate("secret.value") == "Zq7-hunter"
    kept = [path.read_bytes() for path in operate.folder.rglob("*") if path.is_file()]
    assert kept
    assert not any(b"hunter" in content for content in [*kept, done.stdout.encode(), done.stderr.encode()])
