"""The overlay's process: reads an order a line, answers when it is drawn, and ends when its input does."""

from __future__ import annotations

import sys

assert sys.platform == "darwin"

import base64
import json
import os
import threading
from typing import Any

import AppKit
import Quartz
from PyObjCTools import AppHelper


def main() -> None:
    application = AppKit.NSApplication.sharedApplication()
    application.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)  # not in the Dock
    threading.Thread(target=_read_orders, daemon=True).start()
    application.run()


def _read_orders() -> None:
    panes: dict[str, Any] = {}
    for line in sys.stdin:
        AppHelper.callAfter(_draw, panes, json.loads(line))
    os._exit(0)


def _draw(panes: dict[str, Any], order: dict[str, Any]) -> None:
    try:
        pane = panes[order["layer"]] = panes.get(order["layer"]) or _pane()
        if "png" in order:
            png, (left, top, right, bottom) = base64.b64decode(order["png"]), order["box"]
            main_height = Quartz.CGDisplayBounds(Quartz.CGMainDisplayID()).size.height
            image = AppKit.NSImage.alloc().initWithData_(AppKit.NSData.dataWithBytes_length_(png, len(png)))
            pane.contentView().setImage_(image)
            pane.setFrame_display_(((left, main_height - bottom), (right - left, bottom - top)), True)
            pane.orderFrontRegardless()
        else:
            pane.orderOut_(None)
        Quartz.CATransaction.flush()
    finally:
        os.write(sys.stdout.fileno(), b"\n")


def _pane() -> Any:
    style = AppKit.NSWindowStyleMaskBorderless | AppKit.NSWindowStyleMaskNonactivatingPanel
    pane = AppKit.NSPanel.alloc().initWithContentRect_styleMask_backing_defer_(
        ((0, 0), (1, 1)), style, AppKit.NSBackingStoreBuffered, False
    )
    view = AppKit.NSImageView.alloc().init()
    view.setImageScaling_(AppKit.NSImageScaleAxesIndependently)  # its pixels are smaller than points
    pane.setContentView_(view)
    pane.setOpaque_(False)
    pane.setBackgroundColor_(AppKit.NSColor.clearColor())
    pane.setHasShadow_(False)
    pane.setIgnoresMouseEvents_(True)
    pane.setHidesOnDeactivate_(False)
    pane.setAnimationBehavior_(AppKit.NSWindowAnimationBehaviorNone)
    pane.setLevel_(AppKit.NSScreenSaverWindowLevel)
    pane.setCollectionBehavior_(
        AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
    )
    return pane


if __name__ == "__main__":
    main()
