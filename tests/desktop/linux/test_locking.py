from contextlib import closing

import pytest
from dbus_fast import Variant

from assistant.desktop.linux.locking import LockProbe
from tests.support.buses import service_double
from tests.support.desktops import wait_for


@pytest.mark.parametrize("locked", [False, True])
def test_a_screen_saver_says_whether_the_screen_is_locked(stage, locked):
    address = stage.environment["DBUS_SESSION_BUS_ADDRESS"]
    with service_double(address, "org.gnome.ScreenSaver", lambda *_: ("b", [locked])):
        assert stage.desktop.locked() is locked


@pytest.mark.parametrize("locked", [False, True])
def test_the_login_manager_says_whether_the_session_is_locked(stage, locked):
    address = stage.environment["DBUS_SESSION_BUS_ADDRESS"]
    with (
        service_double(address, "org.freedesktop.login1", lambda *_: ("v", [Variant("b", locked)])),
        closing(LockProbe({"XDG_SESSION_ID": "2", "DBUS_SYSTEM_BUS_ADDRESS": address})) as probe,
    ):
        assert probe.locked() is locked


def test_a_locker_that_tells_nobody_is_seen_by_its_window(stage):
    locker = stage.spawn("i3lock", "--nofork")
    wait_for(stage.desktop.locked)
    locker.kill()
    wait_for(lambda: not stage.desktop.locked())


def test_a_bus_that_is_not_there_means_unlocked(tmp_path):
    with closing(LockProbe({"DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/none"})) as probe:
        assert not probe.locked()
