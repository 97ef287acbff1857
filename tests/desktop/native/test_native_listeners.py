from contextlib import closing, contextmanager

import pytest

from assistant.desktop.native.listeners import Listeners
from assistant.desktop.protocol import KeyInput
from tests.support.waiting import wait_for

DOWN, UP = KeyInput("enter", True), KeyInput("enter", False)


class HookDouble:
    offer = None

    @contextmanager
    def __call__(self, offer):
        self.offer = offer
        yield
        self.offer = None


@pytest.fixture
def hook():
    return HookDouble()


@pytest.fixture
def listeners(hook):
    with closing(Listeners(hook)) as made:
        yield made


def test_a_key_that_was_down_before_the_grab_confirms_nothing_and_is_not_left_stuck(listeners, hook):
    watched, grabbed = [], []
    with listeners.watch(watched.append):
        hook.offer(DOWN)
        with listeners.grab_keys(["enter"], grabbed.append):
            kept = [hook.offer(key) for key in (DOWN, UP, DOWN, DOWN, UP, KeyInput("a", True))]
            wait_for(lambda: len(watched) == 7)
    assert kept == [False, False, True, True, True, False]
    assert grabbed == [DOWN, UP]


def test_the_hook_stays_until_the_last_listener_leaves(listeners, hook):
    with listeners.watch(print):
        with listeners.watch(print):
            pass
        assert hook.offer
    assert hook.offer is None


def test_a_listener_that_fails_does_not_silence_the_stop_key(listeners, hook):
    seen = []
    with listeners.watch(lambda _: 1 / 0), listeners.watch(seen.append):
        hook.offer(DOWN)
        assert wait_for(lambda: seen) == [DOWN]
