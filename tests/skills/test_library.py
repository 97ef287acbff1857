from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.core.actions import Check, Click, Press, SaveAs, SetChecked, Type
from assistant.core.conditions import FileExists
from assistant.core.errors import UsageError
from assistant.core.targets import Target
from assistant.skills.choosing import choices
from assistant.skills.files import parse_skill, skill_text
from assistant.skills.library import Library
from assistant.skills.lists import unfold
from tests.support.lessons import click, on_paper, type_into

FIRST_RELEASE = Path(__file__).with_name("version-1.toml")
EXPORT = on_paper("export the report for March", type_into("Month", "March"), click("Go"))


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "skills")


def test_a_file_of_the_first_release_opens_and_means_the_same(library):
    library.import_file(FIRST_RELEASE)
    (choice,) = choices(
        library, "book the dearest table at Café for Cy > Di on 01/02/2028 in the 3rd room with code 12"
    )
    steps = [step for _, step in unfold(choice.way, choice.values)]
    assert steps[1].action.url == "https://example.org/?q=Caf%C3%A9"
    assert steps[4].action == SetChecked(Target("Di"), checked=False)
    assert (steps[5].date, steps[6].pick) == ("2028-01-02", "dearest")
    assert steps[7].action == Type("12", Target("Code"), replace=True, secret=True)
    assert steps[17].action == SaveAs(Path("bookings/café.txt"))
    assert steps[18].action.text == "{booked}\n"
    assert steps[-1].action == Check(FileExists(Path("log.txt"), "booked"), 2.0)
    assert parse_skill(skill_text(choice.skill).encode(), FIRST_RELEASE) == choice.skill


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1))
def test_any_text_survives_the_file(text):
    skill = on_paper("jot", Type(text), Click(Target(text)))
    (way,) = parse_skill(skill_text(skill).encode(), Path("jot.toml")).ways
    assert [step.action for _, step in unfold(way, {})] == [Type(text), Click(Target(text))]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("version = 1", "version = 2", "newer Operate"),
        ("version = 1", "", "no `version = 1`"),
        ("[[ways]]", "[[ways", "not valid TOML"),
        ('do = "click"', 'do = "clack"', "steps 2 needs `do`, one of click"),
        ("place =", "plaice =", '`plaice` is not a key here. Did you mean "place"?'),
        ('{ name = "Go" }', "7", "place cannot be 7"),
        ('text = "{month}"', 'text = "{year}"', "uses {year}"),
        ('text = "{month}"', 'text = "{month:loud}"', "`loud` is not one of the filters"),
        ('text = "{month}"', 'text = "hunter2"\nsecret = true', "must be a slot"),
        ('do = "click"\nplace = { name = "Go" }', 'do = "press"\nkeys = ["hyper"]', "names of keys"),
    ],
)
def test_a_broken_or_newer_file_is_named_skipped_and_never_overwritten(library, old, new, complaint):
    path = library.keep(EXPORT).path
    path.write_text(broken := path.read_text().replace(old, new))
    assert library.all() == ()
    (problem,) = library.problems()
    assert str(path) in problem
    assert complaint in problem
    assert library.keep(EXPORT).path != path
    assert path.read_text() == broken
    assert Library(library.folder).problems() == (problem,)


def test_an_edit_counts_at_once_and_survives_further_teaching_and_a_new_name(library):
    path = library.keep(EXPORT).path
    edited = "# mine\n" + path.read_text().replace("the report", "the ledger").replace('"click"', '"Click"')
    path.write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    assert choices(library, "export the ledger for May")
    library.keep(on_paper("export my ledger for June", type_into("Period", "June")))
    library.rename(library.named("export the ledger for July"), "month end")
    (skill,) = Library(library.folder).all()
    assert (skill.name, len(skill.ways)) == ("month end", 2)
    assert path.read_text().startswith("# mine")


def test_counting_leaves_the_file_alone_and_forgetting_forgets_the_counts(library):
    skill = library.keep(EXPORT)
    content = skill.path.read_bytes()
    for succeeded in (True, True, False):
        library.count(skill, succeeded)
    assert [(each.successes, each.failures) for each in Library(library.folder).all()] == [(2, 1)]
    assert skill.path.read_bytes() == content
    library.forget(skill)
    library.keep(EXPORT)
    assert library.all()[0].successes == 0


def test_a_renamed_routine_answers_to_its_new_name_alone(library):
    library.rename(library.keep(on_paper("morning routine", Press(("f5",)))), "start of day")
    assert choices(library, "start of day")
    assert not choices(library, "morning routine")


def test_no_name_is_taken_twice_or_leads_out_of_the_folder(library, tmp_path):
    library.keep(EXPORT)
    other = library.keep(on_paper("wipe ../../x", Press(("f5",))))
    assert other.path.parent == library.folder
    with pytest.raises(UsageError, match="already a skill"):
        library.rename(other, "Export the report for March")
    shared = tmp_path / "shared.toml"
    shared.write_text(skill_text(EXPORT))
    library.import_file(shared)
    assert len(library.all()) == 2
    shared.write_text(skill_text(EXPORT).replace('"Go"', '"Delete"'))
    with pytest.raises(UsageError, match="another skill"):
        library.import_file(shared)


def test_what_the_planner_did_does_not_change_a_taught_skill(library):
    library.keep(EXPORT)
    library.keep(on_paper("export the report for May", type_into("When", "May"), origin="learned"))
    assert library.named("export the report for March").ways == EXPORT.ways
    assert choices(library, "export the report for June")[0].skill.origin == "taught"


@pytest.mark.parametrize(
    "junk", ["", "[]", '{"version": 1, "files": {"a": 1}}', '{"export-the-report-for-march.toml": 3}']
)
def test_a_damaged_index_or_tally_does_no_harm(library, junk):
    library.keep(EXPORT)
    for name in (".index.json", ".tally.json"):
        (library.folder / name).write_text(junk)
    assert Library(library.folder).all() == (EXPORT,)
