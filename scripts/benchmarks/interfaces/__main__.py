"""Every feature through every interface, small and large, each beside a stock library or a floor."""

import argparse
import sys
import time

from scripts.benchmarks.interfaces import controls, features, history, screens, speech, starting, text, threads
from scripts.benchmarks.interfaces.doors import DOORS
from scripts.benchmarks.interfaces.table import Table

GROUPS = {
    module.__name__.rpartition(".")[2]: module
    for module in (starting, features, text, screens, controls, speech, history, threads)
}

parser = argparse.ArgumentParser(prog="scripts/bench interfaces", description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all by default")
parser.add_argument("--interface", choices=DOORS, action="append", help="for goals; all by default")
options = parser.parse_args()
if unknown := set(options.groups) - set(GROUPS):
    parser.error(f"there is no group called {min(unknown)}")

table = Table(options.interface or DOORS)
for name in options.groups or GROUPS:
    started = time.perf_counter()
    table.begin(f"{name}: {GROUPS[name].__doc__.splitlines()[0]}")
    GROUPS[name].measure(table)
    print(f"({time.perf_counter() - started:.0f} s)")
table.conclude()
sys.exit(bool(table.failures))
