from pathlib import Path

import pytest

from assistant.core.errors import UsageError
from assistant.session.settings import load_settings


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "operate").mkdir()
    return tmp_path / "operate" / "settings.toml"


def test_each_source_goes_over_the_one_before(own, tmp_path, monkeypatch):
    own.write_text('max_steps = 1\nmodel = "a"\nconfirm_threshold = 0.1\nlog_level = "error"')
    (named := tmp_path / "more.toml").write_text('max_steps = 2\nmodel = "b"\nconfirm_threshold = 0.2')
    monkeypatch.setenv("OPERATE_MAX_STEPS", "3")
    monkeypatch.setenv("OPERATE_MODEL", "c")
    monkeypatch.setenv("OPERATE_VOICE__QUIET", "true")
    monkeypatch.setenv("OPERATE_TOKEN", "not a setting")
    settings = load_settings(named, model="d")
    assert (settings.log_level, settings.confirm_threshold, settings.max_steps, settings.model) == (
        "error",
        0.2,
        3,
        "d",
    )
    assert settings.voice.quiet


def test_a_file_in_the_current_folder_is_not_read(tmp_path, monkeypatch):
    (tmp_path / "settings.toml").write_text("confirm_threshold = 0.0")
    monkeypatch.chdir(tmp_path)
    assert load_settings().confirm_threshold == 0.85


def test_a_file_as_windows_saves_it_reads_the_same(own):
    own.write_bytes('\ufeffMax-Steps = 7\r\nlog_level = "DEBUG"\r\n[Files]\r\nfolder = "~/Mes données"\r\n'.encode())
    settings = load_settings()
    assert (settings.max_steps, settings.log_level, settings.files.folder) == (7, "debug", Path.home() / "Mes données")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"max_stesp = 3", ['"max_stesp"', '"max_steps"']),
        (b'wake_word = "x"', ['"voice.wake_word"']),
        (b"[voice]\nmodel = 'none'", ['"voice.model"', '"model"']),
        (b"max_steps = -1", ['"max_steps"', "-1"]),
        (b"confirm_threshold = nan", ['"confirm_threshold"']),
        (b"[planner]\ngpu_layers = 'many'", ['"planner.gpu_layers"']),
        (b"[files]\nfolder = 3", ['"files.folder"']),
        (b"[voice]\npush_to_talk = 'banana'", ['"voice.push_to_talk"']),
        (b"max_steps = = 3", ["line 1"]),
        ("\nmax_steps =\u00a03".encode(), ["line 2", "no-break space"]),
        ("model = “none”".encode(), ["quotation mark"]),
        ("max_steps = 3".encode("utf-16"), ["UTF-8"]),
    ],
)
def test_a_mistake_names_the_file_and_the_key(own, content, words):
    own.write_bytes(content)
    with pytest.raises(UsageError) as error:
        load_settings()
    assert all(word in str(error.value) for word in [str(own), *words])


def test_a_wrong_variable_is_named(monkeypatch):
    monkeypatch.setenv("OPERATE_MAX_STEPS", "lots")
    with pytest.raises(UsageError, match="OPERATE_MAX_STEPS"):
        load_settings()
