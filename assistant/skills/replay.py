"""Doing a skill's steps on today's screen, and ending at the first that does not fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant.control.finding.echoes import echoes
from assistant.control.privacy import SECRET_LABEL
from assistant.control.protocol import Run
from assistant.core.actions import Action, Check, Click, FileAction, Launch, RunCode, SaveAs, SwitchTo, Type
from assistant.core.actions import WindowAction as AnyWindowAction
from assistant.core.conditions import TextShown
from assistant.core.errors import ActionFailed, NotFound
from assistant.core.objectives import Done, Step, Tier
from assistant.core.screen import Role
from assistant.core.targets import Target
from assistant.core.text import fold, shorten
from assistant.core.windows import WindowKind
from assistant.sight.protocol import Depth
from assistant.skills import picking, suggestions
from assistant.skills.aiming import Aiming, Option
from assistant.skills.choosing import Choice
from assistant.skills.layout import CONTROLS
from assistant.skills.lists import count_of, unfold, with_names_quoted
from assistant.skills.looking import everything
from assistant.skills.skill import Context, Kind, SkillStep, aimed, context_of, place_of, target_of
from assistant.skills.templates import fill, names_in

_LATE_REACTION_SECONDS = 1.5
_MUST_REACT = (Role.BUTTON, Role.LINK, Role.ICON, Role.MENU, Role.MENU_ITEM)


@dataclass(frozen=True, slots=True)
class _Plan:
    choice: Choice
    steps: Sequence[Option]


class Replay:
    """Several demonstrations run side by side: each step is taken from the first whose target is there."""

    def __init__(self, run: Run, choices: Sequence[Choice]) -> None:
        self.choice = choices[0]  # the one that is being followed
        self._run, self._aiming = run, Aiming(run)
        asked: dict[str, str] = {}
        filled = (replace(each, values=_with_secrets(run, each, asked)) for each in choices)
        self._plans = [_plan(_with_whole_items(run, each)) for each in filled]

    def go(self) -> Done:
        """Raises `ActionFailed` where a step does not fit."""
        run, done = self._run, list[Step]()
        # A condition that held before anything was done shows nothing about what was done.
        checks = {plan.steps[-1].step.action for plan in self._plans if plan.steps}
        held = [check for check in checks if isinstance(check, Check) and run.holds(check.condition)]
        while len(done) < len(self._plans[0].steps):
            try:
                done.append(self._step(len(done)))
            except ActionFailed as error:
                where = f"step {len(done) + 1} of {len(self._plans[0].steps)}"
                raise ActionFailed(
                    f'The skill "{shorten(self.choice.skill.name, 50)}" ended at {where}. {error}'
                ) from error
        if not done:
            return Done("There was nothing to do.")
        last = done[-1]
        if last.output:
            run.answer()
        shows_goal = isinstance(last.action, Check | SaveAs | FileAction) and last.action not in held
        return Done(
            last.report or last.output or f"Done, in {len(done)} step{'s' * (len(done) > 1)}.",
            shows_goal and last.verified,
        )

    def _step(self, index: int) -> Step:
        run = self._run
        plans = self._in_place([plan for plan in self._plans if len(plan.steps) > index], index)
        # A step that names more of the values is better evidence that its demonstration is the one for them.
        plans.sort(key=lambda plan: -plan.steps[index].slots)
        chosen, action = _again(plans[0], index) or self._action([plan.steps[index] for plan in plans], not index)
        plan = plans[chosen]
        self.choice, step = plan.choice, plan.steps[index].step
        self._plans = [plan, *(other for other in plans if other is not plan and _goes_along(other, plan, index))]
        if isinstance(action, Type) and not run.settings.preview:
            action = self._typing(step, action)
        for each in self._spread(step, action):
            result = run.do(each, Tier.PLANNER if step.model_wrote else Tier.SKILL)
        if not run.settings.preview:
            self._check_effect(step, result, last=index + 1 == len(plan.steps))
        return result

    def _spread(self, step: SkillStep, action: Action) -> list[Action]:
        target = target_of(action)
        if not (step.every and target) or self._run.settings.preview:
            return [action]
        return [aimed(action, each) for each in picking.each_of(self._run, target, count_of(step, self.choice.values))]

    def _action(self, options: list[Option], first: bool) -> tuple[int, Action]:
        step = options[0].step
        if self._run.settings.preview and (not first or step.date or step.pick):
            return 0, aimed(step.action, Target(step.date)) if step.date else step.action
        if step.date:
            return 0, picking.day(self._run, step.date)
        if step.pick:
            return 0, picking.one_of_several(self._run, step)
        if step.suggested:
            return 0, suggestions.suggestion(self._run, step)
        if step.every or place_of(step.action) is None:
            return 0, step.action
        return self._aiming.aim(options, patient=not first or self._run.objective.strict)

    def _in_place(self, plans: list[_Plan], index: int) -> list[_Plan]:
        """Those whose next step was shown in the application and kind of window that is active now."""
        run, step = self._run, plans[0].steps[index].step

        def fitting() -> list[_Plan]:
            now = context_of(run.desktop.active_window())
            return [plan for plan in plans if _is_at_home(plan.steps[index].step, now)]

        if run.settings.preview and index:
            return plans
        if found := run.stop.poll(fitting, run.settings.control.check_seconds if index else 0):
            return found
        assert step.before
        wanted, windows = step.before, run.desktop.windows()
        if index or not any(context_of(window) == wanted and not window.own for window in windows):
            active = run.desktop.active_window()
            place = f"a dialog of {wanted.application}" if wanted.window is WindowKind.DIALOG else wanted.application
            raise NotFound(
                f'It works in {place}, but "{shorten(active.title, 40) if active else "no window"}" is in front.'
            )
        if place_of(step.action) is None:  # keys would go to whatever is selected over there
            run.confirm(f"That skill works in {wanted.application}. Switch to it?")
        run.do(SwitchTo(wanted.application), Tier.SKILL)
        return plans

    def _typing(self, step: SkillStep, action: Type) -> Type:
        if step.reads:
            return replace(action, text=picking.reading(self._run, step.reads))
        if step.copied and not self._run.holds(TextShown(action.text.strip())):
            self._run.confirm(
                f'"{shorten(action.text, 40)}" was on the screen last time and is not now. Type it anyway?'
            )
        if action.secret and not action.into:

            def hides_it() -> bool:
                focus = self._run.sight.focus()
                known = focus is not None and focus.element.role not in (Role.PASSWORD, Role.TERMINAL)
                return not (focus and known) or bool(SECRET_LABEL.search(focus.element.text))

            if not self._run.stop.poll(hides_it, self._run.settings.control.check_seconds):
                raise ActionFailed("The cursor is not in a password field, so I did not type the password.")
        return action

    def _check_effect(self, step: SkillStep, result: Step, last: bool) -> None:
        run = self._run
        if step.suggested and result.element and result.screen:
            suggestions.check_taken(run, result.element, result.screen)
        must_react = step.reacts and isinstance(step.action, Click) and step.seen and step.seen.role in _MUST_REACT
        if must_react and result.changed is False:
            late = run.sight.settle(run.desktop.grab(), run.stop, react=_LATE_REACTION_SECONDS)
            if not late.changed:
                raise ActionFailed(f'"{result.description}" changed nothing, though it did when you showed me.')
        # Any other step's window is checked as the next one's starting point.
        if not (last and step.before and step.after) or isinstance(step.action, FileAction | RunCode | Launch):
            return
        wanted = step.after.window is WindowKind.DIALOG

        def as_shown() -> bool:
            window = run.desktop.active_window()
            return (window is not None and window.kind is WindowKind.DIALOG) == wanted

        if not (wanted and step.before == step.after) and not run.stop.poll(
            as_shown, run.settings.control.check_seconds
        ):
            window = run.desktop.active_window()
            title = shorten(window.title, 40) if window else ""
            raise ActionFailed("No dialog opened." if wanted else f'The dialog "{title}" is open. See what it asks.')


def _with_secrets(run: Run, choice: Choice, asked: dict[str, str]) -> dict[str, str]:
    """From the sentence, else from the objective's named secrets, else from the user before anything is done."""
    values = dict(choice.values)
    for name, slot in choice.way.slots.items():
        if slot.kind is not Kind.SECRET:
            continue
        if values.get(name, f"{{{name}}}") == f"{{{name}}}":
            values[name] = f"{{{name}}}"  # the executor fills it in
            if name not in run.objective.secrets and name in names_in(choice.way.steps) and not run.settings.preview:
                asked[name] = values[name] = asked.get(name) or run.inquire(f'What is the secret "{name}"?')
        if values[name] != f"{{{name}}}":
            run.hide(values[name])
    return values


def _with_whole_items(run: Run, choice: Choice) -> Choice:
    values = dict(choice.values)
    for name, slot in choice.way.slots.items():
        if slot.kind is Kind.LIST and slot.separator == "," and " and " in values[name]:
            shown = everything(run, run.look(Depth.CONTROLS))
            in_anchor = any(
                name in names_in(getattr(target_of(step.action), "anchor", "")) for step in choice.way.steps
            )
            labels = (each for each in shown if in_anchor or each.role in CONTROLS)
            real = (each.text for each in labels if not echoes(run.objective.text, each, shown))
            values[name] = with_names_quoted(values[name], real)
    return replace(choice, values=values)


def _plan(choice: Choice) -> _Plan:
    examples = choice.way.examples
    steps = [
        Option(
            filled,
            slots=len(names_in(written.action)),
            as_shown=_name_of(filled) == _name_of(fill(written, examples)) and not written.each,
            shown_name=_name_of(fill(written, examples)),
            in_name=tuple(choice.values[name] for name in sorted(names_in(_name_of(written))) if not written.each),
            values=tuple(choice.values.values()),
        )
        for written, filled in unfold(choice.way, choice.values)
    ]
    return _Plan(choice, steps)


def _again(plan: _Plan, index: int) -> tuple[int, Action] | None:
    """A counted click on a picture stays where it is, since the picture looks different once it has been pressed."""
    step = plan.steps[index].step
    repeats = index and step.repeat and plan.steps[index - 1].step == step
    if repeats and isinstance(step.action, Click) and step.seen and step.seen.picture and not _name_of(step):
        return 0, replace(step.action, place=None)
    return None


def _name_of(step: SkillStep) -> str:
    place = place_of(step.action)
    return place.name if isinstance(place, Target) else ""


def _is_at_home(step: SkillStep, now: Context | None) -> bool:
    anywhere = isinstance(step.action, AnyWindowAction | FileAction | RunCode | Check)
    arranges_this = getattr(step.action, "window", None) == ""
    if not step.before or (anywhere and not arranges_this):
        return True
    return now is not None and (fold(now.application), now.window) == (
        fold(step.before.application),
        step.before.window,
    )


def _goes_along(other: _Plan, plan: _Plan, index: int) -> bool:
    """Whether another demonstration's step was this one too, if perhaps on a control by another name."""
    theirs, ours = other.steps[index].step.action, plan.steps[index].step.action
    same_deed = aimed(theirs, Target()) == aimed(ours, Target()) if place_of(ours) else theirs == ours
    return theirs == ours or (
        same_deed and other.choice.skill == plan.choice.skill and len(other.steps) == len(plan.steps)
    )
