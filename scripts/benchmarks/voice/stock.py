"""The baseline: the same libraries, each with its defaults. It prints a line when ready, and after each command."""

import json
import time

import mss
import numpy as np
import pyautogui
import sounddevice
from rapidfuzz import process, utils
from rapidocr import RapidOCR

from assistant.voice.detector import SpeechDetector
from assistant.voice.sound import FRAME, RATE, Frame, join
from scripts.benchmarks.voice.recognition import stock_model

SILENCE_FRAMES = round(0.5 * RATE / FRAME)


def utterance(microphone, detector):
    frames = []
    while not any(frame.voiced for frame in frames) or any(frame.voiced for frame in frames[-SILENCE_FRAMES:]):
        frames = frames if any(frame.voiced for frame in frames) else frames[-10:]
        frames += detector.detect([Frame(microphone.read(FRAME)[0][:, 0], 0.0)])
    return join([frame.samples for frame in frames])


def obey(samples, model, ocr):
    ended = time.time()
    text = " ".join(segment.text for segment in model.transcribe(samples)[0])
    recognized = time.time()
    verb, _, name = utils.default_process(text).partition(" ")
    if verb == "press":
        pyautogui.press(name.strip())
    elif name:
        with mss.MSS() as screen:
            read = ocr(np.array(screen.grab(screen.monitors[0]))[..., :3])
        _, _, index = process.extractOne(name, read.txts, processor=utils.default_process)
        pyautogui.click(*map(int, read.boxes[index].mean(axis=0)))
    return {"event": "finished", "ended": ended, "recognized": recognized}


def main():
    model, ocr, detector = stock_model(), RapidOCR(params={"Global.log_level": "error"}), SpeechDetector()
    while True:
        with sounddevice.InputStream(RATE, FRAME, channels=1) as microphone:
            print(json.dumps({"event": "listening"}), flush=True)
            samples = utterance(microphone, detector)
        print(json.dumps(obey(samples, model, ocr)), flush=True)


if __name__ == "__main__":
    main()
