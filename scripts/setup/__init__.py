"""Setting up a checkout. This runs before anything is installed, so it keeps to the standard library of Python 3.8."""
