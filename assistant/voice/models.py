"""From the names in the settings to model files that can be loaded."""

from __future__ import annotations

import hashlib
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from safetensors import SafetensorError

from assistant.catalog.catalog import Catalog
from assistant.catalog.entries import Entry, Kind
from assistant.core.errors import UsageError
from assistant.core.stop import Stop

_ORIGINAL = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")
_CONVERTED = ("model.bin", "config.json", "tokenizer.json", "vocabulary.*", "preprocessor_config.json")
_CONVERSION = 1  # raise it when the converter's output changes


def whisper_folder(name: str, catalog: Catalog, stop: Stop) -> Path:
    """A folder in CTranslate2's format, fetched and converted if need be."""
    source = Path(name).expanduser()
    hub = Entry(name, "whisper", name, (*_ORIGINAL, *_CONVERTED))
    if _is_path(name) and source.is_dir():
        entry = replace(hub, name=source.resolve().name)
    elif _is_path(name) and not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        raise UsageError(f"There is no folder {source}. Correct the setting voice.whisper.")
    else:
        listed = next((entry for entry in catalog.entries("whisper") if entry.repository == name), hub)
        entry = listed if "/" in name else _entry(name, "whisper", catalog)
        source = catalog.fetch(entry, stop)

    converted = (source / "model.bin").exists()
    needed = ("tokenizer.json",) if converted else _ORIGINAL
    if missing := [file for file in needed if not (source / file).exists()]:
        raise UsageError(f"{source} is not a Whisper model: it has no {missing[0]}. Correct the setting voice.whisper.")
    return source if converted else _convert_once(source, catalog.folder(entry))


def _convert_once(source: Path, home: Path) -> Path:
    weights = (source / "model.safetensors").stat()
    stamp = hashlib.sha256(f"{weights.st_size} {weights.st_mtime_ns}".encode()).hexdigest()[:8]
    target = home / f"int8-v{_CONVERSION}-{stamp}"
    if target.exists():
        return target
    from assistant.voice.conversion import convert

    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / ".conversion.lock"), TemporaryDirectory(dir=home, prefix=".") as scratch:
        if not target.exists():
            draft = Path(scratch, "model")
            draft.mkdir()
            try:
                convert(source, draft)
            except (SafetensorError, LookupError, TypeError, ValueError) as error:
                raise UsageError(
                    f"{source} could not be read as a Whisper model ({error!r}). Correct the setting voice.whisper."
                ) from None
            draft.rename(target)
    return target


def piper_file(name: str, catalog: Catalog, stop: Stop) -> Path:
    """A voice's .onnx file, with its .onnx.json beside it. Any of Piper's own voices can be named."""
    if _is_path(name) or name.lower().endswith(".onnx"):
        path = Path(name).expanduser()
        if missing := [file for file in (path, Path(f"{path}.json")) if not file.is_file()]:
            raise UsageError(f"There is no file {missing[0]}. Correct the setting voice.piper.")
        return path
    parts = re.fullmatch(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)", name)
    if parts and all(entry.name != name for entry in catalog.entries("piper")):
        folder = parts.expand(r"\2/\1/\3/\4")
        entry = Entry(name, "piper", "rhasspy/piper-voices", (f"{folder}/*.onnx", f"{folder}/*.onnx.json"))
    else:
        entry = _entry(name, "piper", catalog)
    return catalog.files(entry, stop)[0]


def _is_path(name: str) -> bool:
    return "/" in name or "\\" in name


def _entry(name: str, kind: Kind, catalog: Catalog) -> Entry:
    entry = catalog.entry(name)
    if entry.kind != kind:
        raise UsageError(f"{name} is not a {kind.title()} model. Correct the setting voice.{kind}.")
    return entry
