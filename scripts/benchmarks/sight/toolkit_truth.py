"""Prints the controls that a program's own toolkit says are showing, as JSON.

It runs under the system's Python, through GNOME's libatspi, and shares no code with the product.
"""

import json
import sys

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402

CONTROLS = {"push button", "toggle button", "check box", "radio button", "page tab", "menu"}
CONTROLS |= {"menu item", "check menu item", "radio menu item"}


def children(node):
    return filter(None, map(node.get_child_at_index, range(node.get_child_count())))


def place(node):
    box = node.get_extents(Atspi.CoordType.SCREEN) if "Component" in node.get_interfaces() else Atspi.Rect()
    return [box.x, box.y, box.x + box.width, box.y + box.height]


def walk(node, above, parents, drop):
    role = node.get_role_name()
    if not node.get_state_set().contains(Atspi.StateType.SHOWING) or node.get_child_count() > 500:
        return
    if role == "root pane":  # LibreOffice reports what it draws itself too high, by its menu bar
        drop = parents[-1][1] - place(node)[1]
    elif node.get_attributes().get("toolkit") == "gtk":
        drop = 0
    left, top, right, bottom = place(node)
    box = [left, top + drop, right, bottom + drop]
    if role == "menu bar" and bottom == top:
        return
    x, y = (left + right) / 2, (top + bottom) / 2 + drop
    clipped = any(c > a and d > b and not (a <= x < c and b <= y < d) for a, b, c, d in parents[1:])
    if (name := (node.get_name() or "").strip()) and ("menu" in role or not clipped):
        yield {
            "name": name,
            "role": role,
            "control": role in CONTROLS and "combo box" not in above,
            "box": box,
            "above": above,
            "wide": right - left > 1.8 * (bottom - top),
            "shows": Atspi.Text.get_text(node, 0, -1) if "Text" in node.get_interfaces() else None,
        }
    for child in children(node):
        yield from walk(child, [*above, role], [*parents, box], drop)


def main(pid):
    listener = Atspi.EventListener.new(lambda _: None)
    listener.register("object:state-changed")  # Qt shows itself only once something listens
    applications = [each for each in children(Atspi.get_desktop(0)) if each.get_process_id() == pid]
    found = [[*walk(top, [], [], 0)] for application in applications for top in children(application)]
    print(json.dumps(found))


if __name__ == "__main__":
    main(int(sys.argv[1]))
