"""Sound files as people save them."""

import http.server
import threading
import wave

import av
import numpy as np
import pytest

from assistant.core.errors import UsageError
from assistant.voice.sound import MAX_FILE_MINUTES, RATE, Resampler, join, read_sound


def tone(rate, seconds=1.0):
    return (0.4 * np.sin(2 * np.pi * 440 * np.arange(round(rate * seconds)) / rate)).astype(np.float32)


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def encode(path, codec, rate, layout, container=None):
    with av.open(str(path), "w", container) as file:
        stream = file.add_stream(codec, rate=rate, layout=layout)
        channels = np.tile(tone(rate), (len(av.AudioLayout(layout).channels), 1))
        frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=layout)
        frame.sample_rate = rate
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout", "container"),
    [
        ("phone.wav", "pcm_u8", 8000, "mono", None),
        ("studio.WAV", "pcm_s24le", 96000, "5.1", "wav"),
        ("float.wav", "pcm_f32le", 22050, "stereo", None),
        ("a.flac", "flac", 44100, "stereo", None),
        ("a.mp3", "libmp3lame", 44100, "stereo", None),
        ("a.ogg", "libopus", 48000, "mono", None),
        ("a.m4a", "aac", 32000, "stereo", None),
        ("really an mp3 – 50%.wav", "libmp3lame", 22050, "mono", "mp3"),
    ],
)
def test_any_format_rate_and_channel_count_gives_the_same_sound(tmp_path, name, codec, rate, layout, container):
    samples = read_sound(encode(tmp_path / name, codec, rate, layout, container))
    assert len(samples) / RATE == pytest.approx(1, abs=0.1)
    assert pitch(samples) == pytest.approx(440, abs=3)


def test_a_recording_that_was_cut_off_gives_what_it_has(tmp_path):
    path = encode(tmp_path / "a.flac", "flac", 44100, "stereo")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert pitch(read_sound(path)) == pytest.approx(440, abs=5)


@pytest.mark.parametrize("content", [b"", b"RIFF", b"just some text\n" * 100])
def test_a_file_without_sound_is_refused_by_name(tmp_path, content):
    (path := tmp_path / "goal.wav").write_bytes(content)
    with pytest.raises(UsageError, match=r"goal\.wav holds no sound"):
        read_sound(path)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "absent.wav", tmp_path):
        with pytest.raises(UsageError, match="Cannot read the sound file"):
            read_sound(path)


def test_a_file_over_the_limit_is_refused(tmp_path):
    with wave.open(str(tmp_path / "long.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000 * (MAX_FILE_MINUTES * 60 + 1)))
    with pytest.raises(UsageError, match=f"longer than {MAX_FILE_MINUTES} minutes"):
        read_sound(tmp_path / "long.wav")


def test_a_playlist_makes_no_connection(tmp_path):
    asked = []

    class Server(http.server.HTTPServer):
        def verify_request(self, request, address):
            asked.append(address)

    with Server(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        lines = ["#EXTM3U", "#EXT-X-TARGETDURATION:1", "#EXTINF:1,", f"http://127.0.0.1:{server.server_port}/a.mp3"]
        (tmp_path / "list.m3u8").write_text("\n".join([*lines, "#EXT-X-ENDLIST"]))
        try:
            with pytest.raises(UsageError):
                read_sound(tmp_path / "list.m3u8")
        finally:
            server.shutdown()
    assert not asked


def test_a_stream_is_resampled_without_gaps():
    resampler = Resampler(44100)
    samples = join([resampler(block) for block in np.array_split(tone(44100), 31)])
    assert np.abs(samples - tone(RATE)[: len(samples)])[100:].max() < 0.02
