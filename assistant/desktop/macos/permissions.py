"""The three permissions of macOS. They go to the program that Operate was started from, usually a terminal."""

from __future__ import annotations

import sys

assert sys.platform == "darwin"

import ApplicationServices as AX
import objc
import Quartz

from assistant.core.errors import Unavailable

_PANES = {"Screen Recording": "ScreenCapture", "Accessibility": "Accessibility", "Microphone": "Microphone"}
_AUDIO = "soun"
_NOT_ASKED_YET, _AUTHORIZED = 0, 3


def require_desktop() -> None:
    """Without these a screenshot is the wallpaper and input is dropped, both silently. Asking shows a prompt."""
    _require(
        {
            "Screen Recording": Quartz.CGPreflightScreenCaptureAccess() or Quartz.CGRequestScreenCaptureAccess(),
            "Accessibility": AX.AXIsProcessTrustedWithOptions({AX.kAXTrustedCheckOptionPrompt: True}),
        }
    )


def require_microphone() -> None:
    """Refused, a microphone opens and gives silence. If nobody was asked yet, opening it asks."""
    objc.loadBundle(
        "AVFoundation", {}, bundle_path="/System/Library/Frameworks/AVFoundation.framework", scan_classes=False
    )
    status = objc.lookUpClass("AVCaptureDevice").authorizationStatusForMediaType_(_AUDIO)
    _require({"Microphone": status in (_NOT_ASKED_YET, _AUTHORIZED)})


def _require(granted: dict[str, bool]) -> None:
    if missing := [name for name, given in granted.items() if not given]:
        pane = f"x-apple.systempreferences:com.apple.preference.security?Privacy_{_PANES[missing[0]]}"
        raise Unavailable(
            f"macOS has not allowed {' or '.join(missing)}. Switch on your terminal there in System Settings > "
            f"Privacy & Security (open '{pane}'), then quit the terminal and start it again."
        )
