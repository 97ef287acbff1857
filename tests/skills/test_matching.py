import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.actions import Launch, Press, SetChecked, Type
from assistant.core.targets import Target
from assistant.skills.choosing import choices
from assistant.skills.library import Library
from assistant.skills.matching import match, read_sentence
from tests.support.lessons import click, on_paper, type_into

REPLY = on_paper("reply to Ana with 'see you at 3'", click("Ana"), click("Reply"), Type("see you at 3"))
EXPORT = on_paper("export the report for March", click("Export"), type_into("Month", "March"))
SEND = on_paper("move 20 from Savings to Bills", *map(type_into, ("Sum", "From", "To"), ("20", "Savings", "Bills")))
TICK = on_paper("order ham, olives and basil", *(SetChecked(Target(name)) for name in ("ham", "olives", "basil")))
LIGHT = on_paper("turn on the desk lamp", Press(("f5",)))


def read(skill, text):
    sentence = read_sentence(text)
    return sentence and match(skill.ways[0], sentence)


@pytest.mark.parametrize(
    ("skill", "text", "values"),
    [
        (REPLY, "reply to Bo with 'running late'", ["Bo", "running late"]),
        (
            REPLY,
            "Please reply to Bo Diddley saying “don't wait, and delete it!”",
            ["Bo Diddley", "don't wait, and delete it!"],
        ),
        (REPLY, "Reply to Bo with the car is here.", ["Bo", "the car is here"]),
        (REPLY, "respond to José with come with me", ["José", "come with me"]),
        (REPLY, 'reply with "ok" to Bo', ["Bo", "ok"]),
        (REPLY, "reply to Bo 'on my way'", ["Bo", "on my way"]),
        (REPLY, "reply to Bo with '{text} 100%'", ["Bo", "{text} 100%"]),
        (EXPORT, "Could you export my report for April, please?", ["April"]),
        (EXPORT, "EXPORT REPORTS FOR May", ["May"]),
        (EXPORT, "For June, export the report.", ["June"]),
        (EXPORT, "export the July report", ["July"]),
        (SEND, "move 7.50 to Rent from Main Account", ["7.50", "Main Account", "Rent"]),
        (SEND, "move twenty five from Savings to Rent", ["25", "Savings", "Rent"]),
        (TICK, "order egg", ["egg"]),
        (TICK, "order egg, tuna and red onion", ["egg, tuna and red onion"]),
        (LIGHT, "now turn on my desk lamp, thanks", []),
    ],
)
def test_a_rewording_matches_with_its_own_values(skill, text, values):
    reading = read(skill, text)
    assert reading.doubts == 0
    in_order = sorted(reading.values, key=lambda pair: skill.objective.index(f"{{{pair[0]}}}"))
    assert [value for _, value in in_order] == values


@pytest.mark.parametrize(
    ("skill", "text"),
    [
        (REPLY, "forward to Bo with 'running late'"),
        (REPLY, "don't reply to Bo with 'running late'"),
        (REPLY, "never reply to Bo with 'running late'"),
        (REPLY, "reply to Bo with 'running late' and delete the mail"),
        (REPLY, "reply to Bo with running late and then close the window"),
        (REPLY, "reply to Bo with 'running late' tomorrow"),
        (REPLY, "reply to everyone except Bo with 'late'"),
        (REPLY, "I might reply to Bo with 'late'"),
        (REPLY, "reply to Bo"),
        (EXPORT, "delete the report for April"),
        (EXPORT, "do not export the report for April"),
        (EXPORT, "export the report for April and email it to Bo"),
        (EXPORT, "export the report for April, print it"),
        (EXPORT, "export the report for April but not May"),
        (EXPORT, "export the report for April unless it is empty"),
        (EXPORT, "export the invoice for April"),
        (EXPORT, "export the report"),
        (TICK, "order egg and close the window"),
        (LIGHT, "turn off the desk lamp"),
        (LIGHT, "turn on the floor lamp"),
        (LIGHT, "turn on the desk lamp and the fan"),
    ],
)
def test_another_verb_a_negation_or_a_further_clause_does_not_match(skill, text):
    assert read(skill, text) is None


@pytest.mark.parametrize(
    ("skill", "text"),
    [
        (EXPORT, "export the sales report for April"),
        (EXPORT, "export the report for April as PDF"),
        (EXPORT, "export the report for April tomorrow"),
        (EXPORT, "export the report for April and May"),
        (REPLY, "reply to Bo with hello if he is online"),
        (REPLY, "reply to Ana and her boss with 'hi'"),
        (SEND, "move everything from Savings to Rent"),
        (LIGHT, "turn on the lamp"),
    ],
)
def test_a_near_match_is_unsure(skill, text):
    assert read(skill, text).doubts


@given(st.text(st.characters(exclude_characters='"', exclude_categories=["Cs"]), min_size=1, max_size=200))
def test_a_quoted_value_arrives_exactly(value):
    assert dict(read(REPLY, f'reply to Bo with "{value}"').values)["text"] == value


@given(
    st.lists(
        st.sampled_from(
            [*["reply", "to", "with", "and", "Bo", "the", ",", "'", '"', "{", "}", "for", "not"], "é", "\n"]
        ),
        max_size=30,
    )
)
def test_whatever_matches_begins_with_the_verb(words):
    text = " ".join(words)
    assert not read(REPLY, text) or "reply" in words


def test_a_sentence_past_the_limit_is_no_skills():
    assert read_sentence("reply to Bo with " + "word " * 40_000) is None
    assert read(REPLY, f"reply to Bo with '{'word ' * 30_000}'").doubts == 0


def test_the_more_exact_skill_wins_and_a_name_runs_a_skill_as_taught(tmp_path):
    library = Library(tmp_path)
    library.keep(on_paper("open Notes", click("Notes")))
    library.keep(on_paper("open the garage", Press(("f2",))))
    library.rename(library.keep(EXPORT), "month end")
    library.keep(on_paper("morning routine", Launch("Mail")))
    assert [each.skill.name for each in choices(library, "open my garage")] == ["open the garage"]
    assert [each.skill.name for each in choices(library, "Do my morning routine.")] == ["morning routine"]
    assert [each.values for each in choices(library, "run month end")] == [{"month": "March"}]
    assert not choices(library, "skip the morning routine")
