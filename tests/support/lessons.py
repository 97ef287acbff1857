"""Teaching in tests: on a real desktop, or on paper from made-up steps."""

from assistant.core.actions import Click, Type
from assistant.core.objectives import Step, Tier
from assistant.core.targets import Target
from assistant.skills.learning import learn


def teach(assistant, objective, *steps, **options):
    for sentence in (f"let me show you how to {objective}", *steps, "that's it"):
        outcome = assistant.run(sentence, **options)
        assert outcome.status == "success", (sentence, outcome.summary)
    return outcome


def on_paper(objective, *actions, secrets=None, origin="taught"):
    """A skill from actions that were never done."""
    return learn(objective, [Step(action, Tier.COMMAND, "", 0.0) for action in actions], secrets or {}, origin)


def click(name):
    return Click(Target(name))


def type_into(field, text, **options):
    return Type(text, Target(field), **options)
