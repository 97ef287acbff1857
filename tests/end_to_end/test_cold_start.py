"""What a cold start loads, which unlike its time does not depend on the machine."""

from tests.support.desktops import wait_for
from tests.support.typists import Editor


def test_a_key_press_loads_no_model_and_nothing_for_pictures(stage, operate):
    editor = Editor(stage)
    done = operate("--prompt", "press enter", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "assistant.control.keyboard" in loaded
    assert not loaded & {"numpy", "cv2", "onnxruntime", "ctranslate2", "llama_cpp", "httpx", "textual", "fastapi"}
    wait_for(lambda: editor.editor_text() == "\n")


def test_what_follows_a_first_key_goes_to_the_window_that_it_opens(stage, operate):
    Editor(stage)
    operate("--prompt", "press control r and type needle")
    assert stage.desktop.active_window().title == "Find and Replace"
    assert "needle" in operate("see", "--json").stdout
