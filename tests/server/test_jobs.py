"""Real programs on the server's private desktop, with curl as the only client."""

import io
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PIL import Image

from tests.support.desktops import wait_for
from tests.support.records import stored_bytes
from tests.support.serving import Server, loopback_only

SHOP = (Path(__file__).parents[2] / "docs" / "examples" / "shop.html").read_text()
PASSWORD = "open-sesame-42"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    variables = {"OPERATE_LOG_LEVEL": "debug", "OPERATE_CONTROL__LAUNCH_SECONDS": "200"}
    with (
        loopback_only() as namespace,
        Server(tmp_path_factory.mktemp("jobs"), namespace=namespace, **variables) as ours,
    ):
        yield ours


@pytest.fixture(scope="module")
def site(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "working.html").write_text(SHOP)
    (folder / "broken.html").write_text(SHOP.replace('$("enter").onclick', "const forgotten"))
    command = [*server.namespace, sys.executable, "-u", "-m", "http.server", "8001", "-b", "127.0.0.1", "-d", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        yield "http://127.0.0.1:8001"
        process.terminate()


def sign_in(server, page):
    flags = ["--no-first-run", "--no-sandbox", "--test-type", "--disable-gpu", "--force-renderer-accessibility"]
    return server.run(
        "wait for Basket, type Ada into Name, type {word} into Password, click Sign in"
        ' and verify that "Welcome" is visible',
        launch=["chromium", *flags, f"--app={page}"],
        secrets={"word": PASSWORD},
    )


def test_a_web_test_passes_with_a_picture_of_each_step_and_its_password_stored_nowhere(server, site):
    job = sign_in(server, f"{site}/working.html")
    result = job["result"]
    assert (job["status"], result["verified"], result["model_calls"]) == ("SUCCESS", True, 0), result
    assert [step["ok"] for step in result["steps"]] == [True] * 5
    first, last = (Image.open(io.BytesIO(server.curl(result["steps"][n]["screenshot"]).body)) for n in (0, -1))
    assert first.size == (1920, 1080) and first.tobytes() != last.tobytes()
    assert PASSWORD.encode() not in stored_bytes(server.folder)


def test_the_web_test_fails_and_says_why_when_the_button_is_dead(server, site):
    job = sign_in(server, f"{site}/broken.html")
    assert (job["status"], job["result"]["verified"]) == ("FAILURE", False)
    assert "Welcome" in job["result"]["summary"]
    assert [step["ok"] for step in job["result"]["steps"]] == [True] * 4 + [False]


@pytest.mark.parametrize("broken", [False, True], ids=["working", "broken"])
def test_a_desktop_test_passes_unless_the_calculator_is_set_to_the_wrong_base(server, tmp_path, broken):
    (tmp_path / "galculator").mkdir()
    (tmp_path / "galculator" / "galculator.conf").write_text(f"[general]\nmode=1\ndefault_number_base={int(broken)}\n")
    job = server.run(
        "type 128+457, press enter and verify that 585 is visible",
        launch=["galculator"],
        environment={"XDG_CONFIG_HOME": str(tmp_path)},
    )
    assert (job["status"], job["result"]["verified"]) == (("FAILURE", False) if broken else ("SUCCESS", True)), job
    assert "585" in job["result"]["summary"]
    assert "galculator" not in [child.name() for child in psutil.Process(server.process.pid).children(recursive=True)]


def test_a_missing_control_fails_the_job(server):
    job = server.run("click Checkout", launch=["galculator"])
    assert job["status"] == "FAILURE" and "Checkout" in job["result"]["summary"]


def test_a_risky_action_needs_to_be_allowed_and_a_job_without_a_check_is_not_verified(server):
    (file := server.folder / "kept.txt").write_text("old")
    objective = "create a file called kept.txt containing new"
    assert server.run(objective, allow=["delete"])["status"] == "FAILURE"
    assert file.read_text() == "old"
    job = server.run(objective, allow=["overwrite"])
    assert (job["status"], job["result"]["verified"], file.read_text().strip()) == ("SUCCESS", False, "new")


def test_a_program_that_does_not_start_is_the_reason(server):
    job = server.run(
        "press enter", launch=["sh", "-c", "echo no licence for $KEY >&2; exit 7"], environment={"KEY": "me"}
    )
    assert job["status"] == "FAILURE" and "status 7. no licence for me" in job["result"]["summary"]


def test_a_fresh_desktop_is_another_display_that_is_gone_afterwards(server, tmp_path):
    def display(**fields):
        launch = ["sh", "-c", f"echo $DISPLAY > {tmp_path}/display; exec galculator"]
        assert server.run("press 1", launch=launch, **fields)["status"] == "SUCCESS"
        return Path("/tmp/.X11-unix", (tmp_path / "display").read_text().strip().replace(":", "X"))

    assert display().exists() and not display(fresh_desktop=True).exists()


def test_a_job_that_takes_too_long_fails_with_that_reason(server):
    job = server.run("wait for Never", timeout=0.5)
    assert (job["status"], job["result"]["summary"]) == ("FAILURE", "Timed out after 0.5 seconds.")


def test_cancelling_ends_one_job_and_the_rest_go_on(server):
    running = server.occupy()
    dropped, kept = (server.submit(f"create a folder called {name}") for name in ("dropped", "kept"))
    assert server.job(kept)["status"] == "QUEUED" and server.job(kept)["result"] is None
    assert [job["job_id"] for job in server.curl("/api/tests?status=QUEUED").json] == [kept, dropped]
    for id in (dropped, running):
        job = server.curl(f"/api/tests/{id}/cancel", b"").json
        assert job["status"] == "FAILURE" and "Cancelled" in job["result"]["summary"]
    server.reaches(kept, "SUCCESS")
    assert server.curl(f"/api/tests/{kept}/cancel", b"").json["status"] == "SUCCESS"
    assert (server.folder / "kept").is_dir() and not (server.folder / "dropped").exists()


def test_stop_ends_the_running_job_and_those_queued(server):
    ids = server.occupy(), server.submit("create a folder called unwanted")
    assert server.curl("/api/goals", {"text": "press enter"}).status == 409
    server.curl("/api/stop", b"")
    assert ["Stopped" in server.reaches(id, "FAILURE")["result"]["summary"] for id in ids] == [True, True]
    assert server.run("create a folder called wanted")["status"] == "SUCCESS"
    assert not (server.folder / "unwanted").exists()


def test_after_a_kill_the_interrupted_job_fails_and_queued_ones_go_on_with_their_secrets(tmp_path):
    def starts_with(word, **fields):
        script = f'echo {word} "$KEY" >> {tmp_path}/starts; {fields.pop("then", "exit 1")}'
        return first.submit("press shift", launch=["sh", "-c", script], **fields)

    with Server(tmp_path / "server") as first:
        interrupted = starts_with("interrupted", then="exec sleep 600")
        wait_for((tmp_path / "starts").exists)
        plain, sealed, lost = starts_with("plain"), *(starts_with(w, environment={"KEY": PASSWORD}) for w in "ab")
        assert PASSWORD.encode() not in stored_bytes(first.folder)
        children = psutil.Process(first.process.pid).children(recursive=True)
        first.kill()
    next((first.folder / "run").rglob(f"*{lost}*")).unlink()  # as a reboot would
    with Server(first.folder) as second:
        assert "Submit it again" in second.reaches(lost, "FAILURE")["result"]["summary"]
        assert "not run again" in second.job(interrupted)["result"]["summary"]
        assert all("status 1" in second.job(id)["result"]["summary"] for id in (plain, sealed))
    assert (tmp_path / "starts").read_text().split() == ["interrupted", "plain", "a", PASSWORD]
    assert second.process.returncode == 0
    wait_for(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))


def test_a_second_server_leaves_the_jobs_of_a_living_one_alone(server):
    running = server.occupy()
    with Server(server.folder) as other:
        assert other.job(running)["status"] == "RUNNING"
        assert other.curl(f"/api/tests/{running}/cancel", b"").status == 409
    assert server.curl(f"/api/tests/{running}/cancel", b"").json["status"] == "FAILURE"
