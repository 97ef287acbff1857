"""Against a double of a newer portal than Debian 12's, which neither remembers remote control nor binds shortcuts."""

from contextlib import closing

import pytest
from dbus_fast import Message, Variant

from assistant.core.errors import Unavailable
from assistant.desktop.wayland.portal import REMOTE, Portal
from tests.support.buses import service_double
from tests.support.waiting import wait_for


class PortalDouble:
    def __init__(self):
        self.options = {}
        self.starts = 0

    def __call__(self, message, bus):
        if message.member == "Get":
            return "v", [Variant("u", 2)]
        options = self.options[message.member] = {name: each.value for name, each in message.body[-1].items()}
        results = {"session_handle": Variant("s", "/session")}
        if message.member == "Start":
            self.starts += 1
            results = {"devices": Variant("u", 3), "streams": Variant("a(ua{sv})", [[7, {}]])}
            results["restore_token"] = Variant("s", f"token {self.starts}")
        request = f"/request/{options['handle_token']}"
        bus.send(Message.new_signal(request, "org.freedesktop.portal.Request", "Response", "ua{sv}", [0, results]))
        return "o", [request]


@pytest.fixture
def address(stage):
    return stage.environment["DBUS_SESSION_BUS_ADDRESS"]


def test_consent_is_kept_privately_and_shown_the_next_time(address, tmp_path):
    double, shown = PortalDouble(), []
    with service_double(address, REMOTE.name, double):
        for _ in range(3):
            with closing(Portal(address, tmp_path / "consent")) as portal:
                portal.sharing()
            shown.append(double.options["SelectDevices"].get("restore_token"))
    assert shown == [None, "token 1", "token 2"]
    assert double.options["SelectDevices"]["persist_mode"] == 2
    assert (tmp_path / "consent").stat().st_mode & 0o077 == 0


def test_the_stop_shortcut_is_bound_once_and_reported(address, tmp_path):
    double, seen = PortalDouble(), []
    with (
        service_double(address, REMOTE.name, double) as send,
        closing(Portal(address, tmp_path / "consent")) as portal,
        portal.stop_shortcut(seen.append),
    ):
        wait_for(lambda: "BindShortcuts" in double.options)
        for member in ("Activated", "Deactivated"):
            values = ["/session", "stop", 0, {}]
            send(Message.new_signal(REMOTE.path, "org.freedesktop.portal.GlobalShortcuts", member, "osta{sv}", values))
        wait_for(lambda: seen == [True, False])


def test_a_desktop_without_the_portal_says_what_to_install(address, tmp_path):
    with closing(Portal(address, tmp_path / "consent")) as portal, pytest.raises(Unavailable, match="desktop-portal"):
        portal.sharing()
