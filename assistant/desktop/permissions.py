"""What the system must allow, beyond what opening the desktop asks for."""

from __future__ import annotations

import sys


def require_microphone() -> None:
    """Raise `Unavailable`, with the remedy, where the system would hand over silence rather than refuse."""
    if sys.platform == "darwin":
        from assistant.desktop.macos import permissions

        permissions.require_microphone()
