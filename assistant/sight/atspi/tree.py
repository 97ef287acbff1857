"""Fetching an application's tree of controls, with as few calls as will do."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field

from assistant.core.geometry import Box
from assistant.core.screen import Role
from assistant.sight.atspi.bus import Bus, Ref, refs
from assistant.sight.atspi.vocabulary import COLLECTIONS, IGNORED, MENUS, NAMED_GROUPS, ROLES, SCROLLING, Is, Kind

SCREEN, WINDOW = 0, 1  # what coordinates count from
NOWHERE = Box(0, 0, 0, 0)
_MOST_CHILDREN = 1200  # a spreadsheet has billions; what shows of it is left to OCR
_MOST_NODES = 8000
_LONGEST_TEXT = 2000
_LABELLED_BY = 2
_EMBEDDED = "\ufffc"  # stands in a text for a child
_LABELLED = {Role.FIELD, Role.PASSWORD, Role.DROPDOWN, Role.SLIDER}


@dataclass(slots=True, eq=False)
class Node:
    ref: Ref
    parent: Node | None = None
    kind: int = 0
    bits: int = 0
    box: Box = NOWHERE  # in the application's own units
    name: str = ""
    value: str = ""
    children: list[Node] = field(default_factory=list)

    @property
    def showing(self) -> bool:
        return bool(self.bits & Is.SHOWING)

    @property
    def role(self) -> Role | None:
        role = ROLES.get(self.kind)
        if self.kind == Kind.TEXT and self.bits & Is.EDITABLE:
            return Role.FIELD
        if self.kind == Kind.SECTION and self.bits & Is.EDITABLE and self.parent and not self.parent.bits & Is.EDITABLE:
            return Role.FIELD
        return role

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent


class Walk:
    """One pass over a tree. Nodes are filled in place, so a pass that is cut short still leaves what it read."""

    def __init__(self, bus: Bus, origin: int = SCREEN, *, hidden: bool = False) -> None:
        self._bus, self._origin, self._hidden = bus, origin, hidden
        self._seen: set[Ref] = set()

    async def descend(self, node: Node) -> None:
        bus = self._bus
        if node.kind in COLLECTIONS and (await bus.get(node.ref, "Accessible.ChildCount") or 0) > _MOST_CHILDREN:
            return
        fresh = [ref for ref in await bus.children(node.ref) if ref not in self._seen]
        fresh = fresh[: max(0, _MOST_NODES - len(self._seen))]
        self._seen.update(fresh)
        node.children = [Node(ref, node) for ref in fresh]
        if len(fresh) == 1:
            await self._visit(node.children[0])
        elif fresh:
            await asyncio.gather(*map(self._visit, node.children))

    async def extents(self, ref: Ref) -> Box:
        return _box(await self._bus.call(ref, "Component.GetExtents", "u", self._origin))

    async def describe(self, node: Node) -> None:
        """Fill in the box, name and value of a node whose kind and states are known."""
        bus, role = self._bus, node.role
        if role is Role.TEXT and node.kind != Kind.LABEL and any(c.kind == Kind.STATIC for c in node.children):
            return  # its runs of text are nodes of their own
        node.name = await bus.get(node.ref, "Accessible.Name") or ""
        if role in _LABELLED:
            node.value = await self._value(node, role)
            node.name = await self._label(node) or await self._placeholder(node)
        elif not node.name and role in (Role.TEXT, Role.ITEM, Role.CELL, Role.HEADING):
            await self._take_own_text(node)
            if role is Role.TEXT:
                return
        elif not node.name and role in (Role.BUTTON, Role.CHECKBOX, Role.RADIO):
            node.name = await self._label(node) or await bus.get(node.ref, "Accessible.Description") or ""
        node.box = await self.extents(node.ref)

    async def _visit(self, node: Node) -> None:
        bus = self._bus
        node.bits = await bus.states(node.ref)
        if not node.showing and not (self._hidden and _may_be_revealed(node)):
            return
        node.kind = await bus.call(node.ref, "Accessible.GetRole") or 0
        if node.kind in IGNORED or (node.kind == Kind.DOCUMENT_WEB and not node.showing):
            return
        if node.kind not in (Kind.STATIC, Kind.PASSWORD_TEXT, Kind.ENTRY, Kind.IMAGE):
            await self.descend(node)
        if node.role or node.kind in SCROLLING or node.kind in MENUS or node.kind == Kind.DIALOG:
            await self.describe(node)
        elif node.kind in NAMED_GROUPS and len(node.children) > 1:
            node.name = await bus.get(node.ref, "Accessible.Name") or ""

    async def _take_own_text(self, node: Node) -> None:
        if any(child.kind in (Kind.STATIC, Kind.LABEL) for child in node.children):
            return
        text = await self._text(node.ref)
        node.name = " ".join(text.replace(_EMBEDDED, " ").split())
        if node.name:
            # A paragraph's own box runs to the edge of the page, and its middle may hold no text.
            found = await self._bus.call(node.ref, "Text.GetRangeExtents", "iiu", 0, len(text), self._origin)
            node.box = _box(found) if _box(found).area else await self.extents(node.ref)

    async def _text(self, ref: Ref) -> str:
        count = await self._bus.get(ref, "Text.CharacterCount")
        return (count and await self._bus.call(ref, "Text.GetText", "ii", 0, min(count, _LONGEST_TEXT))) or ""

    async def _value(self, node: Node, role: Role) -> str:
        bus = self._bus
        if role is Role.PASSWORD:
            return ""
        if role is Role.SLIDER:
            number = await bus.get(node.ref, "Value.CurrentValue")
            return "" if number is None else f"{number:g}"
        if text := (await self._text(node.ref)).replace(_EMBEDDED, ""):
            return text
        if role is Role.DROPDOWN:
            for holder in (node.ref, *await bus.children(node.ref)):
                for chosen in refs([await bus.call(holder, "Selection.GetSelectedChild", "i", 0) or ("", "")]):
                    return await bus.get(chosen, "Accessible.Name") or ""
                if not await bus.get(holder, "Accessible.ChildCount") and (text := await self._text(holder)):
                    return text
        return ""

    async def _label(self, node: Node) -> str:
        # Toolkits name a drop-down after its choice, so there the label that points at it is asked first.
        if node.name and node.kind != Kind.COMBO_BOX:
            return node.name
        for relation, others in await self._bus.call(node.ref, "Accessible.GetRelationSet") or ():
            for label in refs(others) if relation == _LABELLED_BY else ():
                if name := await self._bus.get(label, "Accessible.Name"):
                    return str(name)
        return "" if node.name == node.value else node.name

    async def _placeholder(self, node: Node) -> str:
        attributes = await self._bus.call(node.ref, "Accessible.GetAttributes") or {}
        return str(attributes.get("placeholder-text") or attributes.get("placeholder") or "")


def _may_be_revealed(node: Node) -> bool:
    """Whether opening or scrolling something could show a node that does not show now."""
    for above in node.ancestors():
        if above.kind == Kind.COMBO_BOX or (above.kind in MENUS and node.bits & Is.VISIBLE):
            return True
        if above.role is Role.MENU_ITEM or (above.kind in MENUS and not above.bits & Is.VISIBLE):
            return True  # Qt calls all of a closed menu invisible
        if above.kind in SCROLLING or above.kind in COLLECTIONS:
            return bool(node.bits & Is.VISIBLE)
    return False


def _box(extents: list[int] | None) -> Box:
    x, y, width, height = extents or (0, 0, 0, 0)
    return Box(x, y, x + width, y + height)


async def find_focused(bus: Bus, ref: Ref, seen: set[Ref]) -> Ref | None:
    """The innermost focused node at or below `ref`."""
    if ref in seen or len(seen) > _MOST_NODES:
        return None
    seen.add(ref)
    bits = await bus.states(ref)
    if not bits & Is.SHOWING:
        return None
    own = ref if bits & Is.FOCUSED else None
    kind = await bus.call(ref, "Accessible.GetRole")
    if kind == Kind.DOCUMENT_WEB:
        # Browsers search a page faster than we can walk it. Elsewhere the same call would visit every cell of a sheet.
        everything, canonical_order = 1, 1
        rule = ([Is.FOCUSED, 0], everything, {}, everything, [0] * 4, everything, [], everything, False)
        found = await bus.call(ref, "Collection.GetMatches", "(aiia{ss}iaiiasib)uib", rule, canonical_order, 0, True)
        return (refs(found) or [own])[-1]
    if (own and kind in ROLES) or (await bus.get(ref, "Accessible.ChildCount") or 0) > (50 if own else _MOST_CHILDREN):
        return own
    inner = await asyncio.gather(*(find_focused(bus, child, seen) for child in await bus.children(ref)))
    return next(filter(None, reversed(inner)), own)
