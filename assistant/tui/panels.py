"""The side panels: the queue, the task tree and the skills."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from assistant.core.events import Task
from assistant.core.text import printable, shorten

if TYPE_CHECKING:
    from assistant.skills.skill import Skill

_SHOWN_WAITING = 5
_MARKS = {
    "waiting": ("○", "$text-muted"),
    "active": ("▶", "$text-primary"),
    "done": ("✓", "$text-success"),
    "failed": ("✗", "$text-error"),
}


class Panels(VerticalScroll, can_focus=False):
    def compose(self) -> ComposeResult:
        for name in ("Queue", "Tasks", "Skills"):
            panel = Static(id=name.lower())
            panel.border_title = name
            yield panel

    def on_mount(self) -> None:
        self.show_queue({}, "")
        self.show_tasks(())

    def show_queue(self, objectives: Mapping[str, str], running: str) -> None:
        rows = [_row("active" if id == running else "waiting", text) for id, text in objectives.items()]
        if len(rows) > _SHOWN_WAITING + 1:
            rows[_SHOWN_WAITING:] = [Content.styled(f"  and {len(rows) - _SHOWN_WAITING} more", "$text-muted")]
        self._fill("#queue", rows, "Nothing waiting")

    def show_tasks(self, tasks: Sequence[Task]) -> None:
        self.query("#tasks").set(display=bool(tasks))
        self._fill("#tasks", _tree(tasks, 0), "")

    def show_skills(self, skills: Sequence[Skill]) -> None:
        rows = (
            Content.assemble(
                (f"✓{skill.successes:<2} ", "$text-success"),
                (f"✗{skill.failures:<2} ", "$text-error" if skill.failures else "$text-muted"),
                printable(shorten(skill.objective)),
            )
            for skill in sorted(skills, key=lambda skill: -skill.successes)
        )
        self._fill("#skills", rows, "None learned yet")

    def _fill(self, panel: str, rows: Iterable[Content], empty: str) -> None:
        for shown in self.query(panel).results(Static):  # none, if news arrives while the TUI is closing
            shown.update(Content("\n").join(list(rows)) or Content.styled(empty, "$text-muted"))


def _row(state: str, text: str, depth: int = 0) -> Content:
    mark, style = _MARKS.get(state, _MARKS["waiting"])
    return Content.assemble(("  " * depth + mark + " ", style), printable(shorten(text)))


def _tree(tasks: Sequence[Task], depth: int) -> Iterator[Content]:
    for task in tasks:
        yield _row(task.state, task.text, depth)
        yield from _tree(task.parts, depth + 1)
