"""The baselines: each library with its defaults, and xdotool. As a program, it takes steps as JSON."""

import base64
import json
import os
import subprocess
import sys
import time
from functools import cached_property


class Stock:
    """A step is the name of a method, with its arguments. Libraries are loaded on first use."""

    def __init__(self, environment):
        self._environment = environment

    def do(self, steps):
        for name, *arguments in steps:
            getattr(self, name)(*arguments)

    @cached_property
    def ocr(self):
        from rapidocr import RapidOCR

        return RapidOCR(params={"Global.log_level": "error"})

    def grab(self):
        import mss

        from assistant.desktop.x11.connection import authorized

        with authorized(self._environment), mss.MSS(display=self._environment["DISPLAY"]) as screen:
            return screen.grab(screen.monitors[0])

    def run(self, *argv):
        subprocess.run(list(map(str, argv)), env=self._environment, check=True, stdout=subprocess.DEVNULL)

    def xdotool(self, *arguments):
        self.run("xdotool", *arguments)

    def type(self, text):
        self.xdotool("type", "--delay", 0, text)

    def start(self, program):
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        subprocess.Popen([program], env=self._environment, **quiet)

    def await_focus(self, title):
        argv = ["xdotool", "getactivewindow", "getwindowname"]
        deadline = time.monotonic() + 60
        while (
            title not in subprocess.run(argv, env=self._environment, capture_output=True, check=False).stdout.decode()
        ):
            assert time.monotonic() < deadline, title
            time.sleep(0.01)

    def read(self):
        import numpy as np

        return self.ocr(np.array(self.grab())[..., :3])

    def click(self, name):
        from rapidfuzz import process, utils

        read = self.read()
        _, _, index = process.extractOne(name, read.txts, processor=utils.default_process)
        self.xdotool("mousemove", *map(int, read.boxes[index].mean(axis=0)), "click", 1)

    def picture(self):
        """As an agent makes it ready for its model."""
        from mss.tools import to_png

        shot = self.grab()
        base64.b64encode(to_png(shot.rgb, shot.size))

    def see(self, file):
        print(*self.ocr(file).txts)

    def transcribe(self, model, file):
        from faster_whisper import WhisperModel

        segments, _ = WhisperModel(model, device="cpu", compute_type="int8").transcribe(file)
        print(*(segment.text for segment in segments))


if __name__ == "__main__":
    Stock(os.environ).do(json.loads(sys.argv[1]))
