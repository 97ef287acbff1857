"""`scripts/bench voice [PART...]`: hearing, measured through a virtual microphone."""

import argparse
from importlib import import_module
from pathlib import Path

PARTS = ("latency", "recognition", "accuracy", "room", "idle")

parser = argparse.ArgumentParser(prog="scripts/bench voice", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all of them take about an hour")
parser.add_argument("--recordings", type=Path, metavar="FOLDER", help="sound files with a transcripts.tsv")
parser.add_argument("--size", type=int, help="how many commands to say in each part")
parser.add_argument("--snr", type=float, nargs="+", default=[float("inf"), 10.0], help="noise for accuracy, in dB")
parser.add_argument("--minutes", type=float, default=30.0, help="how long the room lasts")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
if options.recordings and not (options.recordings / "transcripts.tsv").is_file():
    parser.error(f"{options.recordings} has no transcripts.tsv, with a file name, a tab and its words on each line")
for part in options.parts or PARTS:
    print(f"\n{part.title()}", flush=True)
    import_module(f"{__package__}.{part}").measure(options)
