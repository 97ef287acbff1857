"""Screens from 720p to 4K, with proportional type in step with their area, read by OCR alone."""

import json

from scripts.benchmarks.interfaces.jobs import TYPED, Job, compare, desk
from scripts.benchmarks.interfaces.processes import cold, module
from scripts.benchmarks.interfaces.prose import PROSE, recall
from scripts.benchmarks.planner.windows import maximize
from tests.support.operating import OPERATE

SIZES = {"720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}
PIXELS_A_CHARACTER = 1500
PAGE = """<title>Notes</title><body style="font: 16px/1.5 sans-serif"><p>{}<p><button id=go>Turn over</button>
<script>go.onclick = () => go.style.color = 'green'</script>"""


def measure(table):
    for name, (width, height) in SIZES.items():
        text = PROSE[: width * height // PIXELS_A_CHARACTER]
        with desk((width, height)) as (stage, operate):
            page = stage.browse(PAGE.format(text))
            maximize(stage)
            job = _click(page, f"click by OCR at {name}, seen before", [each for each in TYPED if each != "cold"])
            operate.environment["OPERATE_SIGHT__ACCESSIBILITY"] = "false"
            compare(table, operate, [job])
            picture = str(stage.screenshot(stage.scratch / "screen.png"))
            ours, read = cold([OPERATE, "see", "--image", picture, "--json"], operate.environment)
            theirs, stock = cold(module("stock", json.dumps([["see", picture]])), operate.environment)
        read = " ".join(element["text"] for element in json.loads(read))
        against = f"RapidOCR, which read {recall(text, stock):.0%} of the words to our {recall(text, read):.0%}"
        table.add(f"see {name}, {len(text):,} characters", "cold", ours, theirs, against)


def _click(page, name, interfaces):
    return Job(
        name,
        "click Turn over",
        (("click", "Turn over"),),
        lambda: page.evaluate("go.style.color = ''"),
        lambda: page.evaluate("go.style.color"),
        interfaces=interfaces,
    )
