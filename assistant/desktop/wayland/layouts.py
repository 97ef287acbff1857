"""Reading a key map in XKB's text form, with libxkbcommon."""

from __future__ import annotations

from ctypes import POINTER, byref, c_char_p, c_uint32, c_void_p

from assistant.desktop.linux import keysyms

_EVDEV_OFFSET = 8


def positions(keymap: bytes, levels: int) -> dict[int, tuple[int, int]]:
    """For each symbol of the first layout, its key as the kernel numbers it, and its level."""
    xkb = keysyms.library()
    xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_string.restype = c_void_p
    context = c_void_p(xkb.xkb_context_new(0))
    compiled = c_void_p(xkb.xkb_keymap_new_from_string(context, c_char_p(keymap), 1, 0))
    found: dict[int, tuple[int, int]] = {}
    symbols = POINTER(c_uint32)()
    for level in range(levels if compiled else 0):
        for code in range(_EVDEV_OFFSET, 256):
            if xkb.xkb_keymap_key_get_syms_by_level(compiled, code, 0, level, byref(symbols)) == 1:
                found.setdefault(keysyms.canonical(symbols[0]), (code - _EVDEV_OFFSET, level))
    xkb.xkb_keymap_unref(compiled)
    xkb.xkb_context_unref(context)
    return found
