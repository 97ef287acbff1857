"""The names that the settings take for Whisper and Piper."""

import zipfile

import pytest

from assistant.catalog.catalog import Catalog
from assistant.catalog.receipt import digest
from assistant.core.errors import OperateError, Unavailable, UsageError
from assistant.core.stop import Stop
from assistant.session.settings import load_settings
from assistant.voice import whisper
from assistant.voice.models import piper_file, whisper_folder, whisper_name
from assistant.voice.synthesis import Synthesizer
from tests.support.audio import FOLDERS, default_whisper, speech
from tests.support.faults import spoil

SHARED = Catalog(FOLDERS, lambda event: None)


@pytest.fixture
def catalog(tmp_path):
    return Catalog(FOLDERS.model_copy(update={"cache": tmp_path / "cache"}), lambda event: None)


def test_a_folder_of_original_weights_is_left_as_it_is_and_converted_again_only_after_damage(catalog, tmp_path):
    (own := tmp_path / "tuned").mkdir()
    for file in SHARED.files(default_whisper()[0], Stop()):
        (own / file.name).symlink_to(file)
    before = sorted(own.iterdir())
    folder = whisper_folder(str(own), catalog, Stop())
    written = (folder / "model.bin").stat().st_mtime_ns
    assert whisper_folder(str(own), catalog, Stop()) == whisper_folder(str(folder), catalog, Stop()) == folder
    assert ((folder / "model.bin").stat().st_mtime_ns, sorted(own.iterdir())) == (written, before)
    whole = digest(folder / "model.bin")
    spoil(folder / "model.bin")
    (folder / "tokenizer.json").write_text("")
    assert digest(whisper_folder(str(own), catalog, Stop()) / "model.bin") == whole
    for _ in range(2):  # the second time with the kept encoding damaged
        model = whisper.Whisper(folder, "auto", "en", tmp_path / "kept")
        assert "morning" in model.decode(model.encode(speech("Good morning.")), 1)[0].text.lower()
        (kept,) = (tmp_path / "kept").iterdir()
        with zipfile.ZipFile(kept) as archive:
            assert archive.testzip() is None
        spoil(kept)


def test_damaged_weights_are_named(catalog, tmp_path):
    for name in ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(UsageError, match="could not be read as a Whisper model"):
        whisper_folder(str(tmp_path), catalog, Stop())


@pytest.mark.parametrize("name", ["whisper-bass", "en_US-john-medium", "/no/such/folder", "", "/"])
def test_a_wrong_whisper_name_is_a_usage_error(catalog, name):
    with pytest.raises(UsageError):
        whisper_folder(name, catalog, Stop())


def test_a_voice_file_that_is_missing_or_damaged_names_the_setting(catalog, tmp_path):
    path = tmp_path / "mine.onnx"
    for file in (path, tmp_path / "mine.onnx.json", None):
        with pytest.raises(OperateError, match=r"voice\.piper"):
            Synthesizer(piper_file(str(path), catalog, Stop()))
        if file:
            file.write_text("{}")


def test_a_gpu_that_is_listed_but_does_not_work_is_refused_or_passed_over(monkeypatch, tmp_path):
    """The count is a double. The trial that it leads to is real, and fails with no device visible."""
    monkeypatch.setattr(whisper.ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    folder = default_whisper()[1]
    with pytest.raises(Unavailable, match="cannot run on a GPU"):
        whisper.Whisper(folder, "cuda", "en", tmp_path)
    assert not whisper.Whisper(folder, "auto", "en", tmp_path).on_gpu


@pytest.mark.parametrize(
    ("here", "language", "chosen"),
    [
        (["whisper-base", "whisper-base.en"], "en", "whisper-base.en"),
        (["whisper-base", "whisper-base.en"], "de", "whisper-base"),
        (["whisper-base"], "en", "whisper-base"),
    ],
)
def test_left_to_choose_it_takes_the_best_model_that_is_here(catalog, monkeypatch, here, language, chosen):
    """The catalog's stock is a double, and any download would fail the test."""
    monkeypatch.setattr(catalog, "cached", lambda name: FOLDERS.cache if name in here else None)
    monkeypatch.setattr(catalog, "entry", pytest.fail)
    assert whisper_name(load_settings(voice={"language": language}).voice, catalog, Stop()) == chosen
