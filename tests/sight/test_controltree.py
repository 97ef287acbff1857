"""The walk that UI Automation and macOS share. The tree is a double: neither can be had on Linux."""

import threading
from contextlib import closing
from dataclasses import replace

import pytest

from assistant.core.errors import Stopped, Unavailable
from assistant.core.geometry import Box
from assistant.core.screen import Role
from assistant.core.stop import Stop
from assistant.core.windows import Window, WindowKind
from assistant.sight.controltree import Contents, Control, TreeSource

WINDOW = Window(1, "Form", "forms", Box(0, 0, 400, 300))
ROW = Box(10, 10, 110, 30)


def node(role, name="", *children, box=ROW, **more):
    return Control(children, role, name, box, **more)


class TreeDouble:
    def __init__(self, *children):
        self.top, self.now, self.text = node(None, "", *children, box=WINDOW.box), None, None
        self.hanging, self.released = None, threading.Event()

    def tops(self, window):
        return [self.top] if window is WINDOW else []

    def children(self, control):
        if control.name == self.hanging:
            self.released.wait()
        return control.native

    def again(self, control):
        return self.now

    def focused(self, window):
        return self.top.native[0]

    def contents(self, control):
        return self.text


def source_of(tree):
    return closing(TreeSource(lambda: tree))


def test_controls_are_read_once_with_their_groups_and_without_passwords():
    link = node(Role.LINK, "Read  more", node(Role.TEXT, "Read more"))
    page = node(None, "", link, node(Role.PASSWORD, "PIN", value="1234"), node(Role.TEXT, " "), groups=("page",))
    with source_of(TreeDouble(page)) as source:
        found = [(each.role, each.text, each.value, each.groups) for each in source.read(WINDOW, (), Stop())]
    assert found == [(Role.LINK, "Read more", "", ("page",)), (Role.PASSWORD, "PIN", "", ("page",))]


def test_a_list_cuts_off_its_rows_and_those_beyond_it_are_hidden():
    rows = [node(Role.ITEM, name, box=ROW.moved(0, 20 * index)) for index, name in enumerate("abc")]
    with source_of(TreeDouble(node(None, "", *rows, box=Box(0, 0, 200, 40), scrolls=True))) as source:
        assert [(each.text, each.box.bottom) for each in source.read(WINDOW, (), Stop())] == [("a", 30), ("b", 40)]
        assert [(each.element.text, each.route) for each in source.hidden(WINDOW, Stop())] == [("c", ())]


def test_an_item_of_a_closed_menu_has_a_route_and_one_of_an_open_menu_lies_in_its_popup():
    popup = Window(2, "", "forms", Box(380, 280, 500, 400), WindowKind.POPUP)
    closed = node(Role.MENU_ITEM, "File", node(Role.MENU_ITEM, "Quit", offscreen=True))
    opened = node(Role.MENU_ITEM, "Edit", node(Role.MENU_ITEM, "Undo", box=ROW.moved(380, 300)))
    with source_of(TreeDouble(node(None, "", closed, opened, groups=("menu bar",)))) as source:
        shown = [(each.role, each.text, each.window) for each in source.read(WINDOW, [popup], Stop())]
        hidden = source.hidden(WINDOW, Stop())[0]
    assert shown == [(Role.MENU, "File", 1), (Role.MENU, "Edit", 1), (Role.MENU_ITEM, "Undo", 2)]
    assert (hidden.element.text, [step.text for step in hidden.route]) == ("Quit", ["File"])


def test_a_control_is_followed_when_it_moves_but_not_when_its_row_is_reused():
    tree = TreeDouble(row := node(Role.ITEM, "Alice"))
    with source_of(tree) as source:
        (element,) = source.read(WINDOW, (), Stop())
        tree.now = replace(row, box=ROW.moved(0, 50))
        assert source.refresh(element, WINDOW).box == ROW.moved(0, 50)
        tree.now = replace(row, name="Bob")
        assert source.refresh(element, WINDOW) is None


@pytest.mark.parametrize(
    ("role", "expected"), [(Role.FIELD, ("one\ntwo\n", 7, (4, 7))), (Role.PASSWORD, (None, None, None))]
)
def test_the_focus_counts_a_line_break_as_one_character_and_reads_no_password(role, expected):
    tree = TreeDouble(node(role))
    tree.text = Contents("one\r\ntwo\r", "one\r\n", "two")
    with source_of(tree) as source:
        focus = source.focus(WINDOW)
    assert (focus.text, focus.caret, focus.selection) == expected


def test_an_application_that_hangs_gives_what_was_read_and_does_not_hold_up_a_stop():
    tree = TreeDouble(node(Role.BUTTON, "OK"), node(None, "stuck"))
    tree.hanging, stop = "stuck", Stop()
    with source_of(tree) as source:
        try:
            assert [each.text for each in source.read(WINDOW, (), Stop())] == ["OK"]
            threading.Timer(0.01, stop.set).start()
            with pytest.raises(Stopped):
                source.read(WINDOW, (), stop)
        finally:
            tree.released.set()


def test_without_the_platforms_interface_nothing_is_read_and_the_check_says_why():
    def missing():
        raise Unavailable("It is missing.")

    with closing(TreeSource(missing)) as source:
        assert source.read(WINDOW, (), Stop()) == []
        with pytest.raises(Unavailable, match="missing"):
            source.check()
