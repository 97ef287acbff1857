"""Made-up events of one run, for testing what stores and shows them."""

import numpy as np

from assistant.core.events import Acted, Acting, Answered, Asked, Finished, Planned, Seen, Started, Task, Thought
from assistant.core.geometry import Box, Point
from assistant.core.objectives import Origin, Outcome, Status, Tier
from assistant.core.questions import Question
from assistant.core.screen import Element, Role, Screen, Source
from assistant.session.settings import load_settings

MARKUP = '<img src=x onerror="document.title=1"></pre><b>bold</b> [red]red[/red] [/] \x1b[31m'


def settings_in(folder, **overrides):
    settings = load_settings(**overrides)
    return settings.model_copy(update={"folders": settings.folders.model_copy(update={"data": folder})})


def screen(colour=(255, 0, 0), text="Save", size=(320, 200), noise=None):
    """`colour` is blue, green, red. With a seed for `noise` the picture does not compress."""
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    pixels[..., :3] = colour
    if noise is not None:
        pixels = np.random.default_rng(noise).integers(0, 256, pixels.shape, np.uint8)
    return Screen((Element(text, Role.BUTTON, Box(10, 20, 70, 40), 0.9, Source.OCR),), (), None, pixels)


def planner_run(id="run1", text="save the report", final=None, label="Save"):
    """A step that works, one that fails, and a last word from the model."""
    before, after = screen(text=label), screen((0, 0, 255), text="Saved")
    question = Question(f"Overwrite {label}?")
    return [
        Started(text, Origin.TYPED, id=id),
        Planned((Task(text, "active", (Task("press the button", "done"),)),), id=id),
        Seen(1, ("ocr",), 0.25, before, id=id),
        Thought("operator", f"Goal: {text}", f"click {label}", 2.0, 900, 30, Point(40, 30), before, id=id),
        Asked(question, id=id),
        Answered(question.id, "yes", id=id),
        Acting(1, "click", f"Click {label}", Tier.PLANNER, Box(10, 20, 70, 40), id=id),
        Acted(1, f"Click {label}", True, "", False, 0.5, after, id=id),
        Acted(2, "Click Close", False, "I can't see Close.", False, 0.1, id=id),
        Thought("operator", f"Goal: {text}. Is it done?", "no", 1.0, 950, 2, None, after, id=id),
        Finished(Outcome(id, final or text, Status.FAILURE, "I can't see Close.", False, 2, 2, 3.7), id=id),
    ]


async def record_all(history, events):
    for event in events:
        await history.record(event)


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
