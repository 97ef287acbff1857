"""Peak memory of the whole assistant: a spoken goal on a maximized window, with Whisper, Piper, OCR and the model."""

import json
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from scripts.benchmarks.planner.windows import maximize, open_page
from tests.support.audio import VirtualAudio, speech, write_wav
from tests.support.desktops import Stage
from tests.support.models import stand_in
from tests.support.operating import CACHE, OPERATE


def main(options):
    with Stage() as stage, VirtualAudio() as audio, tempfile.TemporaryFile("w+") as output:
        open_page(stage)
        maximize(stage)
        goal = write_wav(stage.scratch / "goal.wav", speech("Click the round picture."))
        # A control that is not found goes to the operator, whatever random weights say. OCR has looked for it first.
        variables = {"XDG_CACHE_HOME": CACHE, "OPERATE_SIGHT__ACCESSIBILITY": "false"}
        variables["OPERATE_PLANNER__CALL_SECONDS"] = "3600"  # its time is not what is measured
        argv = [OPERATE, "--json", "--audio", goal, "--preview", "--max-steps", "1"]
        argv += ["--model", stand_in(full_size=not options.small)]
        assistant = psutil.Popen(
            argv, env=stage.environment | audio.environment | variables, stdout=output, stdin=subprocess.DEVNULL
        )
        peaks = {}
        while assistant.poll() is None:
            with suppress(psutil.Error, OSError):
                for process in (assistant, *assistant.children(recursive=True)):
                    peaks[process.pid] = max(peaks.get(process.pid, 0), peak_bytes(process.pid))
            time.sleep(0.1)
        output.seek(0)
        events = [json.loads(line) for line in output]
    tokens = [event["prompt_tokens"] for event in events if event["event"] == "thought"]
    assert tokens and max(tokens) > 1200, f"the model was not shown the window: {events[-1]}"
    own = peaks.pop(assistant.pid)
    print(f"  {(own + sum(peaks.values())) / 1e9:.2f} GB, of which the model's worker {max(peaks.values()) / 1e9:.2f}")


def peak_bytes(pid):
    """The kernel's own high-water mark, so that no peak falls between two samples."""
    status = Path(f"/proc/{pid}/status").read_text()
    return next((int(line.split()[1]) * 1024 for line in status.splitlines() if line.startswith("VmHWM")), 0)
