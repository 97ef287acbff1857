import json
import subprocess

from assistant.voice.sound import silence
from tests.support.audio import speech, write_wav
from tests.support.operating import OPERATE


def test_each_file_gets_a_line_and_a_bad_one_does_not_cost_the_others(tmp_path):
    spoken = write_wav(tmp_path / "spoken.wav", speech("What time is it in London?", "en_US-ljspeech-medium"), 44100)
    quiet = write_wav(tmp_path / "quiet.wav", silence(1))
    (bad := tmp_path / "bad.wav").write_text("not sound")
    argv = [OPERATE, "transcribe", spoken, bad, quiet, "--json"]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(line["file"], line["text"]) for line in lines] == [
        (str(spoken), "What time is it in London?"),
        (str(quiet), ""),
    ]
    assert lines[0]["seconds"] > 0
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "bad.wav" in done.stderr
