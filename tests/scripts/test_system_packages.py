"""The shell half of the set-up. apt-get, sudo and id are doubles that write down what they were asked."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

SYSTEM = Path(__file__).parents[2] / "scripts/setup/system.sh"
DOUBLES = {
    "apt-get": 'echo "apt-get $*" >>"$HOME/calls"; echo noise',
    "apt-cache": 'printf "absent-one:\\n  Candidate: 1.0\\nretired-one:\\n  Candidate: (none)\\n"',
    "sudo": 'echo sudo >>"$HOME/calls"; "$@"',
    "id": 'echo "$USER_ID"',
}


@pytest.fixture
def install(tmp_path):
    for name, body in DOUBLES.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    def run(*packages, user=0, typed=None):
        (tmp_path / "calls").write_text("")
        keyboard, terminal = pty.openpty()
        os.write(keyboard, (typed or "").encode())
        done = subprocess.run(
            ["bash", "-c", 'set -eo pipefail; source "$0"; install_packages "$@"', SYSTEM, *packages],
            env={"PATH": f"{tmp_path}:/usr/bin:/bin", "HOME": str(tmp_path), "USER_ID": str(user)},
            stdin=subprocess.DEVNULL if typed is None else terminal,
            capture_output=True,
            text=True,
            check=True,
        )
        os.close(keyboard)
        os.close(terminal)
        assert done.stdout == ""
        return (tmp_path / "calls").read_text().splitlines(), done.stderr

    return run


def test_nothing_is_done_or_said_when_all_is_there(install):
    assert install("bash", "dpkg") == ([], "")


def test_root_gets_only_the_missing_packages_without_a_question(install):
    calls, _ = install("bash", "absent-one")
    assert calls[-1].startswith("apt-get -qq install") and calls[-1].endswith("=300 absent-one")
    assert "sudo" not in calls


def test_a_package_that_this_release_lacks_keeps_out_no_other_and_is_tried_once(install):
    calls, said = install("retired-one", "absent-one")
    assert calls[-1].endswith("=300 absent-one")
    assert "without: retired-one" in said
    assert install("retired-one") == ([], "")


def test_a_user_who_says_yes_gets_them_through_sudo(install):
    calls, said = install("absent-one", user=1000, typed="y\n")
    assert "with sudo apt-get?" in said
    assert calls[-2] == "sudo" and calls[-1].endswith("absent-one")


def test_a_user_who_says_no_is_not_asked_again(install):
    assert install("absent-one", user=1000, typed="n\n")[0] == []
    assert install("absent-one", user=1000, typed="y\n") == ([], "")


def test_with_nobody_to_ask_the_command_is_named_and_nothing_is_installed(install):
    calls, said = install("absent-one", user=1000)
    assert calls == []
    assert "apt-get install absent-one" in said
