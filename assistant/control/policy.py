"""Which input needs the user's yes. Risk goes by effect, so every route to the same effect is judged alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from assistant.control.risky_words import answer_risk, is_answer, is_prompt, label_risk
from assistant.core.actions import Button
from assistant.core.geometry import Box
from assistant.core.keys import MODIFIERS, key_name
from assistant.core.risks import Risk
from assistant.core.screen import Element, Role, Screen, State
from assistant.core.windows import Purpose, Window, WindowKind

_FIELDS = {Role.FIELD, Role.PASSWORD}
_INERT = {*_FIELDS, Role.MENU, Role.TAB, Role.HEADING, Role.DROPDOWN, Role.SLIDER, Role.TERMINAL}
_PRESSABLE = {Role.BUTTON, Role.MENU_ITEM, Role.LINK, Role.ICON, Role.TEXT}
_CHAT_BOX = re.compile(r"\b(message|reply|comment|chat|tweet|post|compose|say something|nachricht)\b", re.I)
_CONSOLE = re.compile(r"\b(terminal|console|shell)\b", re.I)
_PROGRAM = re.compile(r"\.(sh|bash|exe|bat|cmd|ps1|vbs|msi|desktop|appimage|run|command|jar|py)$", re.I)
_NEAR = 12  # heights of a control: how far off its question or its form's button may stand


@dataclass(frozen=True, slots=True)
class Keyboard:
    """Where keys go. `look` is called only when the answer depends on it."""

    window: Window | None
    focus: Element | None
    look: Callable[[], Screen]
    popup: bool = False  # a menu or list is open

    @property
    def at_command_line(self) -> bool:
        return _takes_commands(self.window, self.focus)


def click_risk(element: Element | None, screen: Screen, button: Button = Button.LEFT, count: int = 1) -> Risk | None:
    window = next((each for each in screen.windows if element and each.id == element.window), screen.active)
    if _takes_commands(screen.active, element) or _takes_commands(window, None):
        # Each of these pastes, and a pasted newline runs the line. A right click does in Windows consoles.
        if button is not Button.LEFT or (element and re.match(r"paste\b", element.text, re.I)):
            return Risk.RUN
        if window and window.purpose is Purpose.LAUNCHER and not (element and element.role in _FIELDS):
            return Risk.RUN
    if element is None or button is not Button.LEFT or element.role in _INERT:
        return None
    if count > 1 and _PROGRAM.search(element.text):
        return Risk.RUN
    return _press_risk(element, screen)


def drop_risk(element: Element | None, screen: Screen) -> Risk | None:
    if element and re.fullmatch(r"trash( can)?|(recycle |rubbish )?bin|wastebasket|deleted items", element.text, re.I):
        return Risk.DELETE
    return Risk.RUN if _takes_commands(screen.active, element) else None


def chord_risk(keys: Iterable[str], keyboard: Keyboard) -> Risk | None:
    chord = {"ctrl" if key == "primary" else key for key in keys}
    modifiers = chord.intersection(MODIFIERS)
    risks = (_key_risk(key, modifiers, keyboard) for key in sorted(chord - modifiers))
    return next(filter(None, risks), None)


def text_risk(text: str, held: Iterable[str], keyboard: Keyboard) -> Risk | None:
    """Typing is pressing keys: a newline is Enter, and outside a field a letter can be a shortcut."""
    if keyboard.at_command_line and re.search(r"[\x00-\x08\x0a-\x1f]", text):
        return Risk.RUN
    keys = sorted({key for character in set(text) if (key := key_name(character))})
    if risk := next(filter(None, (chord_risk((*held, key), keyboard) for key in keys)), None):
        return risk
    _, tab, after_tab = text.partition("\t")
    if tab and re.search(r"[\n\r ]", after_tab) and not _in_document(keyboard):
        return _any_risk(keyboard.look())  # Tab moves the focus to a control that cannot be known now
    return None


def _key_risk(key: str, modifiers: set[str], keyboard: Keyboard) -> Risk | None:
    window, focus = keyboard.window, keyboard.focus
    purpose = window.purpose if window else Purpose.OTHER
    if keyboard.at_command_line:
        # Readline submits a line on Ctrl+J, M and O, and through an editor on Ctrl+X Ctrl+E.
        submits = key == "enter" or ("ctrl" in modifiers and key in ("j", "m", "o", "x", "d"))
        pastes = (key == "v" and modifiers - {"shift"}) or (key == "insert" and "shift" in modifiers)
        return Risk.RUN if submits or pastes else None

    editing = not keyboard.popup and focus is not None and (focus.role in _FIELDS or State.EDITABLE in focus.states)
    holds_things = purpose in (Purpose.FILES, Purpose.MESSAGING) or (window and window.kind is WindowKind.DESKTOP)
    listed = focus is not None and focus.role is Role.ITEM and purpose is not Purpose.EDITOR
    deletes = key == "delete" or (modifiers == {"ctrl"} and key in ("backspace", "d") and holds_things)
    if deletes and (holds_things or listed) and not editing:
        return Risk.DELETE
    if purpose is Purpose.MESSAGING and (key == "enter" or (key == "s" and modifiers == {"alt"})):
        return Risk.SEND
    if key == "enter" and window is None:
        # When the shell takes the focus from every window, it is for its own run dialog or search.
        return Risk.RUN if any(each.visible and not each.own for each in keyboard.look().windows) else None
    if key == "enter":
        return None if _in_document(keyboard) else _enter_risk(modifiers, keyboard, editing)
    if key == "space" and not editing and (focus or keyboard.popup or _is_dialog(window)):
        return _focused_risk(keyboard)
    mnemonic = "alt" in modifiers or (not editing and (keyboard.popup or _is_dialog(window)))
    if mnemonic and len(key) == 1 and key.isalnum() and "ctrl" not in modifiers:
        return _any_risk(keyboard.look(), key, popups_only=keyboard.popup)
    return None


def _enter_risk(modifiers: set[str], keyboard: Keyboard, editing: bool) -> Risk | None:
    focus = keyboard.focus
    if not editing:
        return _focused_risk(keyboard)
    assert focus is not None
    if _CHAT_BOX.search(focus.text) or ("ctrl" in modifiers and State.MULTILINE in focus.states):
        return Risk.SEND
    screen = keyboard.look()
    if _is_dialog(keyboard.window) and (risk := _default_risk(screen)):
        return risk
    # Enter in a one-line field presses its form's button. In a taller one it does so only in a chat.
    buttons = [each for each in _in_front(screen) if each.role is Role.BUTTON and each.box.bottom > focus.box.top]
    near = [each for each in buttons if _gap(each.box, focus.box) <= _NEAR * each.box.height]
    if State.MULTILINE in focus.states:
        return Risk.SEND if any(re.match(r"send\b", each.text, re.I) for each in near) else None
    nearest = sorted(near, key=lambda each: _gap(each.box, focus.box))[:2]
    return next(filter(None, (_press_risk(each, screen) for each in nearest)), None)


def _focused_risk(keyboard: Keyboard) -> Risk | None:
    """The risk of pressing whatever has the focus; where that cannot be told, of anything that might have it."""
    screen = keyboard.look()
    if keyboard.popup:
        lit = [each for each in _in_popups(screen) if each.states & {State.SELECTED, State.FOCUSED}]
        return _first_risk(lit, screen) if lit else _any_risk(screen, popups_only=True)
    focus = keyboard.focus
    if focus is None:
        chat = any(len(each.text) < 40 and _CHAT_BOX.search(each.text) for each in _in_front(screen))
        return _any_risk(screen) or (Risk.SEND if chat else None)
    if _PROGRAM.search(focus.text):
        return Risk.RUN
    if focus.role in (Role.BUTTON, Role.LINK, Role.MENU_ITEM):
        return _press_risk(focus, screen)
    return _default_risk(screen) if _is_dialog(keyboard.window) else None


def _default_risk(screen: Screen) -> Risk | None:
    default = [each for each in _in_front(screen) if State.DEFAULT in each.states]
    return _first_risk(default, screen) if default else _any_risk(screen)


def _any_risk(screen: Screen, letter: str = "", *, popups_only: bool = False) -> Risk | None:
    elements = _in_popups(screen) if popups_only else _in_front(screen)
    controls = (each for each in elements if each.role in _PRESSABLE and len(each.text.split()) <= 4)
    return _first_risk((each for each in controls if letter in each.text.lower()), screen)


def _first_risk(elements: Iterable[Element], screen: Screen) -> Risk | None:
    return next(filter(None, (_press_risk(each, screen) for each in elements)), None)


def _press_risk(element: Element, screen: Screen) -> Risk | None:
    if risk := label_risk(element.text):
        return risk
    if not is_answer(element.text):
        return None
    window = next((each for each in screen.windows if each.id == element.window), screen.active)
    prompts = [
        each.text
        for each in screen.elements
        if each.window == element.window
        and each.role in (Role.TEXT, Role.HEADING)
        and (_is_dialog(window) or _gap(each.box, element.box) <= _NEAR * element.box.height)
    ]
    if _is_dialog(window):
        assert window is not None
        prompts.append(window.title)
    elif not any(map(is_prompt, prompts)):
        return None
    return answer_risk(element.text, " ".join(prompts))


def _takes_commands(window: Window | None, focus: Element | None) -> bool:
    if focus and (focus.role is Role.TERMINAL or (focus.role is Role.FIELD and _CONSOLE.search(focus.text))):
        return True
    return window is not None and window.purpose in (Purpose.TERMINAL, Purpose.LAUNCHER)


def _in_document(keyboard: Keyboard) -> bool:
    window = keyboard.window
    if window is None or keyboard.popup or _is_dialog(window):
        return window is None
    on_control = keyboard.focus is not None and keyboard.focus.role in (Role.BUTTON, Role.LINK)
    return window.purpose in (Purpose.EDITOR, Purpose.CALCULATOR) and not on_control


def _is_dialog(window: Window | None) -> bool:
    return window is not None and window.kind is WindowKind.DIALOG


def _in_front(screen: Screen) -> list[Element]:
    return [each for each in screen.elements if screen.active is None or each.window in (screen.active.id, None)]


def _in_popups(screen: Screen) -> list[Element]:
    popups = {window.id for window in screen.windows if window.kind is WindowKind.POPUP}
    return [each for each in screen.elements if each.window in popups or each.role is Role.MENU_ITEM]


def _gap(one: Box, other: Box) -> int:
    across = max(one.left - other.right, other.left - one.right, 0)
    down = max(one.top - other.bottom, other.top - one.bottom, 0)
    return across + down
