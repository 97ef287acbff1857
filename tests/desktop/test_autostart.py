import subprocess
import sys

from assistant.desktop import autostart
from assistant.desktop.linux.entries import parse_entry


def test_the_login_entry_runs_this_python_wherever_it_lies_and_can_be_taken_away(tmp_path, monkeypatch):
    python = tmp_path / 'my "odd" $folder 100%' / "python"  # a double that notes its arguments
    python.parent.mkdir()
    python.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/ran\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    environment = {"HOME": str(tmp_path)}
    path = autostart.enable(environment)
    assert path == tmp_path / ".config/autostart/operate.desktop"
    subprocess.run(parse_entry(path.name, path.read_text(), environment).argv(), check=True)
    assert (tmp_path / "ran").read_text().split() == ["-P", "-m", "assistant", "--voice", "--json"]
    autostart.disable(environment)
    autostart.disable(environment)
    assert not path.exists()
