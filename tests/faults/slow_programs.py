"""Faults of the programs that need a model loaded. `scripts/bench faults` runs them."""

import os
import pty
import subprocess
from contextlib import suppress

import psutil

from tests.support.audio import VirtualAudio
from tests.support.desktops import wait_for
from tests.support.faults import kill_part, processes_with
from tests.support.models import smolvlm
from tests.support.operating import OPERATE
from tests.support.servers import OLLAMA_TAG, ollama
from tests.support.serving import Server
from tests.support.stopping import model_is_busy

OPEN_GOAL = "make the heading look less shouty"
VOICE = "en_US-ljspeech-medium"


def descendants(pid, words):
    return [each for each in psutil.Process(pid).children(recursive=True) if words in " ".join(each.cmdline())]


def thinking(victim, *arguments, **variables):
    victim.stage.start("mousepad")
    running = victim.start(*arguments, **variables)
    running.tell(OPEN_GOAL)
    running.next("model")
    return running


def kill_worker(running):
    wait_for(lambda: model_is_busy(running))
    (worker,) = descendants(running.process.pid, "inference.worker")
    worker.kill()


def test_the_model_worker_is_killed_during_a_call(victim):
    running = thinking(victim, "-m", str(smolvlm()))
    kill_worker(running)
    running.next("model")
    running.next("thought")
    victim.assert_unharmed(running)
    victim.report("Recovered: a new worker answered the same call.")


def test_the_model_worker_is_killed_twice_in_one_call(victim):
    running = thinking(victim, "-m", str(smolvlm()))
    kill_worker(running)
    running.next("model")
    kill_worker(running)
    finished = running.next("finished")
    assert (finished["status"], "crashed" in finished["summary"]) == ("failure", True)
    assert victim.do(running, "press shift")["status"] == "success"
    victim.assert_unharmed(running)
    victim.report(finished["summary"])


def test_the_assistant_is_killed_during_a_model_call(victim):
    running = thinking(victim, "-m", str(smolvlm()))
    wait_for(lambda: model_is_busy(running))
    running.process.kill()
    victim.assert_unharmed(running)
    victim.report("The worker ends too.")


def kill_in_ollama(victim, url, word):
    running = thinking(victim, "-m", f"ollama:{OLLAMA_TAG}", OLLAMA_HOST=url)
    (runner,) = wait_for(lambda: descendants(None, "ollama runner"))
    wait_for(lambda: runner.cpu_percent(0.2) > 10)
    (runner if word == "runner" else runner.parent()).kill()
    finished = running.next("finished")
    assert (finished["status"], "Ollama" in finished["summary"]) == ("failure", True)
    victim.report(finished["summary"])
    return running


def test_ollama_is_killed_during_a_call(victim):
    with ollama() as url:
        running = kill_in_ollama(victim, url, "server")
        assert victim.do(running, "press shift")["status"] == "success"
        victim.assert_unharmed(running)


def test_the_runner_of_ollama_is_killed_during_a_call(victim):
    with ollama() as url:
        running = kill_in_ollama(victim, url, "runner")
        running.tell(OPEN_GOAL)
        running.next("thought")
        victim.assert_unharmed(running)


def test_the_audio_server_is_killed_during_a_spoken_objective(stage, victim):
    with VirtualAudio() as audio:
        running = victim.start("--voice", **audio.environment)
        running.next("listening")
        audio.say("Open the text editor, type hello world and save it as greeting dot txt", VOICE)
        running.next("state", activity="speaking")
        (server,) = descendants(None, audio.environment["PULSE_SERVER"].removeprefix("unix:"))
        server.kill()
        wait_for(lambda: any(event["event"] == "finished" for event in running.events))
        assert (stage.home / "greeting.txt").read_text().strip().lower() == "hello world"
        wait_for(lambda: any("microphone" in event.get("text", "") for event in running.events))
        audio.stop()
        audio.start()
        running.next("listening")
        running.await_silence()
        with audio.recording() as speaker:
            audio.say("Create a folder called after.", VOICE)
            wait_for(lambda: speaker.loud_seconds > 0.5)
        assert [path.is_dir() for path in stage.home.glob("[aA]fter")] == [True]
        kill_part(stage, "mousepad")  # it is the user's, and no orphan
        victim.assert_unharmed(running)
    notices = [event["text"] for event in running.events if event["event"] == "notice"]
    assert len(notices) == len(set(notices))
    victim.report(f"The file was saved. {' / '.join(notices)} With the server back, it heard and spoke again.")


def test_the_x_server_is_killed_while_the_assistant_listens(lone_victim):
    with VirtualAudio() as audio:
        running = lone_victim.start("--voice", **audio.environment)
        running.next("listening")
        kill_part(lone_victim.stage, "Xvfb")
        assert running.process.wait(30) == 1
        lone_victim.assert_unharmed(running, display=False)
    (said,) = lone_victim.stderr.splitlines()
    lone_victim.report(f"{said} (exit status 1)")


def test_the_x_server_is_killed_under_the_tui(lone_victim):
    screen, terminal = pty.openpty()
    with (
        open(screen, "rb", 0) as shown,
        subprocess.Popen(
            [OPERATE], env=lone_victim.environment | {"TERM": "xterm"}, stdin=terminal, stdout=terminal, stderr=terminal
        ) as process,
    ):
        os.close(terminal)
        drawn = b""
        while b"what can I say" not in drawn:
            drawn += shown.read(65536)
        kill_part(lone_victim.stage, "Xvfb")
        with suppress(OSError):  # the terminal's end
            while more := shown.read(65536):
                drawn += more
    after = drawn.rpartition(b"\x1b[?1049l")[2].decode()  # on the ordinary screen again
    assert (process.returncode, "has closed" in after, "Traceback" in after) == (1, True, False)
    lone_victim.report(f"{after[after.index('The display') :].strip()} (exit status 1)")


def test_the_private_x_server_is_killed_under_a_job(tmp_path, record_property):
    with Server(tmp_path, FAULT=str(tmp_path)) as server:
        first, second = server.submit("wait for Godot", launch=["xterm"]), server.submit("press shift")
        wait_for(lambda: server.curl(f"/api/runs/{first}").status == 200)
        descendants(server.process.pid, "Xvfb")[0].kill()
        assert server.process.wait(30) == 1
    wait_for(lambda: not processes_with("FAULT", str(tmp_path)))
    with Server(tmp_path) as server:
        job = server.job(first)
        assert job["status"] == "FAILURE"
        assert server.reaches(second, "SUCCESS", "FAILURE")["status"] == "SUCCESS"
    record_property("happened", f"{job['result']['summary']} (exit status 1) The queued job ran after a restart.")


def test_the_server_is_killed_under_a_job_with_a_program(stage, tmp_path, record_property):
    with Server(tmp_path, headless=False, FAULT=str(tmp_path), **stage.environment) as server:
        job = server.submit("wait for Godot", launch=["xterm"])
        wait_for(lambda: server.curl(f"/api/runs/{job}").status == 200)
        server.kill()
        wait_for(lambda: not processes_with("FAULT", str(tmp_path)))
    with Server(tmp_path, headless=False, **stage.environment) as server:
        ended = server.job(job)
    assert ended["status"] == "FAILURE"
    record_property("happened", f"The program ends too. After a restart: {ended['result']['summary']}")
