"""`operate` in a real xterm, typed into as a user does."""

import json

from tests.support.desktops import wait_for
from tests.support.operating import OPERATE


def test_goals_typed_in_the_tui_act_on_the_users_window_and_never_on_the_tui(stage, operate):
    def runs():
        return [run for run in json.loads(operate("history", "--json").stdout) if run["status"] != "unfinished"]

    def does(goal):
        count = len(runs())
        stage.xdotool("windowactivate", "--sync", str(terminal.id))
        stage.xdotool("type", goal + "\n")
        return wait_for(lambda: len(found := runs()) > count and found[0], timeout=120, interval=1)

    variables = [f"{name}={value}" for name, value in operate.environment.items()]
    transcript = operate.folder / "terminal"
    command = ["env", *variables, "TERM=xterm-256color", "script", "-qfc", OPERATE, str(transcript)]
    terminal = stage.start("xterm", "-fa", "Mono", "-fs", "12", "-geometry", "80x24+0+40", "-e", *command)
    wait_for(lambda: transcript.exists() and b"earlier ones" in transcript.read_bytes(), timeout=120)

    run = does("Open the text editor, type hello world and save it as greeting dot txt")
    assert (run["status"], run["model_calls"]) == ("success", 0), run
    assert (stage.home / "greeting.txt").read_text() == "hello world"

    # The log now shows each of these words, in the window that has the focus.
    assert does("verify that zeppelin is visible")["status"] == "failure"
    assert does('click Edit, press escape, type " again" and save')["status"] == "success"
    wait_for(lambda: (stage.home / "greeting.txt").read_text() == "hello world again")

    stage.xdotool("windowactivate", "--sync", str(terminal.id), "key", "ctrl+c")
    wait_for(lambda: terminal.id not in [window.id for window in stage.desktop.windows()])
    assert 'COMMAND_EXIT_CODE="0"' in transcript.read_text(errors="replace")
