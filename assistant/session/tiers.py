"""The choice of tier: commands, then skills, then the planner. Each is built when it is first needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from assistant.commands.tier import Commands
from assistant.control.privacy import Privacy, doubtful_texts
from assistant.control.protocol import Run
from assistant.core.errors import ActionFailed, Unavailable
from assistant.core.events import Decided, Emit
from assistant.core.objectives import Done, Handover, Objective, Origin, Tier
from assistant.core.settings import Settings
from assistant.core.text import shorten
from assistant.skills.tier import Skills

if TYPE_CHECKING:
    from assistant.planner.tier import Planner
    from assistant.planner.tools import Tool


class Tiers:
    def __init__(self, settings: Settings, emit: Emit, tools: Sequence[Tool]) -> None:
        self.commands = Commands(settings)
        self.skills = Skills(settings, self.commands, self._plan)
        self.planning: set[str] = set()  # the objectives that are with the planner now
        self._settings, self._emit, self._tools = settings, emit, tools

    @cached_property
    def planner(self) -> Planner:
        from assistant.planner.tier import Planner

        return Planner(self._settings, self.commands, self._emit, self._tools)

    @property
    def mode(self) -> str:
        return ", ".join(filter(None, (self.commands.mode, self.skills.mode)))

    def understands(self, text: str) -> bool:
        return self.commands.understands(text) or self.skills.claims(text)

    def privacy(self, objective: Objective) -> Privacy:
        text = objective.text
        doubtful = [*self.commands.private_texts(text), *self.skills.private_texts(text)]
        if not self.understands(text):
            doubtful += doubtful_texts(text)
        return Privacy(objective.secrets, self.commands.secret_texts(text), doubtful)

    def attempt(self, run: Run) -> Done:
        result: Done | Handover = Handover(run.objective.text)
        skill_first = self._is_for_a_skill(run.objective.text)
        if not skill_first:
            if self.commands.understands(run.objective.text):
                run.emit(Decided(Tier.COMMAND))
            result = self.commands.attempt(run, run.objective.text)
        if isinstance(result, Handover) and self.skills.claims(result.rest):
            run.emit(Decided(Tier.SKILL))
            result = self.skills.attempt(run, result.rest)
            if skill_first and isinstance(result, Handover) and not run.steps:
                result = self.commands.attempt(run, result.rest)
        return result if isinstance(result, Done) else self._plan(run, result)

    def interrupt(self) -> None:
        self.commands.interrupt()
        self.skills.interrupt()

    def close(self) -> None:
        self.skills.close()
        if "planner" in vars(self):
            self.planner.close()

    def _is_for_a_skill(self, text: str) -> bool:
        """What the user taught wins over a built-in sentence with a free slot, but not over dictation."""
        return not self.commands.mode and self.skills.claims(text) and not self.commands.is_fixed(text)

    def _plan(self, run: Run, handover: Handover) -> Done:
        objective = run.objective
        if handover.reason and (objective.strict or self._settings.model == "none"):
            raise ActionFailed(handover.reason)
        if objective.origin is Origin.OVERHEARD and self.understands(objective.text):  # else it was read back already
            run.confirm(f'{handover.reason} Shall the model try "{shorten(run.scrub(handover.rest))}"?'.lstrip())
        run.emit(Decided(Tier.PLANNER, handover.reason))
        self.planning.add(objective.id)
        try:
            return self.planner.attempt(run, handover)
        except Unavailable as error:
            if handover.reason and handover.reason not in str(error):
                raise ActionFailed(f"{handover.reason} ({error})") from error
            raise
        finally:
            self.planning.discard(objective.id)
