"""Microphones and speakers that come and go, on a real sound server."""

import asyncio
from contextlib import closing, contextmanager

import pytest

from assistant.core.errors import Unavailable
from assistant.core.events import Listening, Notice
from assistant.voice.devices import device_names
from assistant.voice.microphone import Microphone
from assistant.voice.sound import RATE, Sound
from assistant.voice.speaker import Speaker
from tests.support.audio import music
from tests.support.waiting import wait_for


@contextmanager
def headset(audio):
    options = ("sink_name=usb", "rate=44100", "channels=6", "norewinds=1", "sink_properties=device.description=Headset")
    module = audio.pactl("load-module", "module-null-sink", *options).strip()
    try:
        yield
    finally:
        audio.pactl("unload-module", module)


class Ear:
    def __init__(self, name):
        self.events, self.frames = [], []
        self.microphone = Microphone(name, self.events.append)
        self.microphone.start(self.frames.extend)
        self.close = self.microphone.close

    def count(self, kind):
        return sum(isinstance(event, kind) for event in self.events)

    def hears(self, audio, sink):
        self.frames.clear()
        audio.say("Good morning.", sink=sink)
        return wait_for(lambda: any(frame.voiced for frame in self.frames))


def test_a_headset_is_chosen_by_name_and_found_again_after_it_was_unplugged(audio):
    with headset(audio):
        ear = Ear("headset")
        assert "Monitor of Headset" in device_names("input")
        assert ear.hears(audio, "usb")
    with closing(ear):
        wait_for(lambda: ear.count(Notice))
        with headset(audio):
            wait_for(lambda: ear.count(Listening) == 2)
            assert ear.hears(audio, "usb")


def test_listening_goes_on_after_the_sound_server_restarts_and_nothing_is_printed(audio, capfd):
    with closing(Ear("")) as ear:
        audio.stop()
        try:
            wait_for(lambda: ear.count(Notice))
        finally:
            audio.start()
        wait_for(lambda: ear.count(Listening) >= 2)
        assert ear.hears(audio, "mic")
    assert capfd.readouterr().err == ""


def test_an_unknown_microphone_names_the_setting(audio):
    with pytest.raises(Unavailable, match=r'No microphone called "Jabra".*voice\.input_device'):
        Microphone("Jabra", print)


async def test_a_sound_is_played_to_its_end_on_the_named_speaker(audio):
    speaker = Speaker("Headset")
    with headset(audio), audio.recording("usb.monitor") as recording:
        await speaker.play(Sound(music(0.8), RATE))
        await asyncio.to_thread(wait_for, lambda: recording.loud_seconds > 0.7)
        await speaker.close()
