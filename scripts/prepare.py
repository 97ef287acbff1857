"""The part of the set-up that is the same on every platform: prepare.py run | test | bench | engine."""

import sys

from setup.jobs import main

sys.exit(main(sys.argv[1]))
