"""Waiting for a condition, with a deadline generous enough for a machine under load."""

from assistant.core.stop import Stop


def wait_for(probe, timeout=60.0, interval=0.02):
    """The first true value that `probe` gives."""
    found = Stop().poll(probe, timeout, interval)
    assert found, f"still not so after {timeout} s"
    return found
