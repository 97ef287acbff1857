from contextlib import closing

import numpy as np
import pytest

from assistant.core.errors import Unavailable
from assistant.core.geometry import Box
from assistant.core.screen import Mark
from assistant.desktop.connect import open_desktop
from tests.desktop.contract import Contract
from tests.support.compositors import GnomeSession
from tests.support.desktops import Stage, wait_for
from tests.support.editing import MousepadRig, assert_objective_runs

pytestmark = pytest.mark.platforms


@pytest.fixture(scope="module")
def session():
    return GnomeSession()


@pytest.fixture(scope="module")
def gnome(session):
    with Stage(session=session) as stage:
        yield stage


@pytest.fixture
def rig(gnome):
    yield MousepadRig(gnome)
    gnome.reset()


class TestGnome(Contract):
    # Wayland shows no program the user's keys.
    test_the_users_keys_are_watched_and_our_own_are_not = None
    test_a_grabbed_key_reaches_only_us_while_our_own_reaches_only_the_application = None


def test_an_objective_runs_to_the_end(rig):
    assert_objective_runs(rig.stage)


def test_a_mark_is_on_the_screen_around_its_box(rig):
    rig.open_editor()
    rig.desktop.overlay.mark([Mark(Box(300, 200, 400, 240))])

    def outline():
        rows, columns = np.nonzero((person.grab()[..., :3] == (31, 210, 255)).all(axis=2))
        return rows.size and (columns.min(), rows.min(), columns.max(), rows.max())

    with closing(open_desktop(rig.stage.environment)) as person:
        assert wait_for(outline) == (298, 198, 401, 241)


def test_xwayland_is_never_taken_for_the_desktop(gnome):
    with pytest.raises(Unavailable, match="Wayland session"):
        open_desktop(gnome.environment | {"WAYLAND_DISPLAY": ""})


def test_a_refusal_to_share_the_screen_is_one_clear_sentence(gnome, session):
    session.consents = False
    try:
        with pytest.raises(Unavailable, match="was not allowed"):
            open_desktop(gnome.environment)
    finally:
        session.consents = True
