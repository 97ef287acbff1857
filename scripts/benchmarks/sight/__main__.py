import argparse
import os

from scripts.benchmarks.sight import speed, targets
from scripts.benchmarks.sight.programs import HELD_OUT, TUNED

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # for stock RapidOCR, which opens its own sessions

parser = argparse.ArgumentParser(prog="scripts/bench sight", description="How fast and how right sight is.")
parser.add_argument("part", nargs="?", choices=["speed", "dense", "targets"], help="default: all three")
parser.add_argument("--rounds", type=int, default=3, help="of the first look and its baseline")
parser.add_argument("--programs", nargs="+", choices=[*TUNED, *HELD_OUT], default=[*TUNED, *HELD_OUT])
parser.add_argument("--looks", nargs="+", choices=targets.LOOKS, default=[*targets.LOOKS], help="theme and scaling")
parser.add_argument("--verbose", action="store_true", help="name each target that was not hit")
options = parser.parse_args()

if options.part in (None, "speed"):
    speed.desktop(options.rounds)
if options.part in (None, "dense"):
    speed.dense()
if options.part in (None, "targets"):
    targets.run(options.programs, [targets.LOOKS[name] for name in options.looks], options.verbose)
