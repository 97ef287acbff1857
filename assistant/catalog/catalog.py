"""Where a model's files are: dropped in by the user, in the cache, or still to be fetched."""

from __future__ import annotations

import re
import shutil
import threading
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

from assistant.catalog.entries import Entry, Kind, read_entries
from assistant.catalog.receipt import audit, discard_damaged
from assistant.core.errors import OperateError, Unavailable, UsageError
from assistant.core.events import Downloading, Emit
from assistant.core.settings import Folders
from assistant.core.stop import Stop
from assistant.core.text import did_you_mean


class Catalog:
    """A model is a catalog name, or an `Entry` made by the caller. Its files lie side by side, without sub-folders."""

    def __init__(self, folders: Folders, emit: Emit) -> None:
        self._folders = folders
        self._emit = emit

    @cached_property
    def _entries(self) -> tuple[Entry, ...]:
        shelves = (self._folders.shipped / shelf / "catalog.toml" for shelf in ("models", "voices"))
        return tuple(entry for path in shelves for entry in read_entries(path))

    def entries(self, kind: Kind | None = None) -> tuple[Entry, ...]:
        return tuple(entry for entry in self._entries if kind in (None, entry.kind))

    def entry(self, model: str | Entry) -> Entry:
        if isinstance(model, Entry):
            return model
        known = {entry.name.casefold(): entry for entry in self._entries}
        if found := known.get(model.casefold()):
            return found
        hint = did_you_mean(model, [entry.name for entry in self._entries])
        raise UsageError(f'There is no model called "{model[:100]}".{hint} `operate models list` shows them all.')

    def folder(self, model: str | Entry) -> Path:
        """Its own folder in the cache, which may not exist yet. What is derived from the model belongs in there."""
        entry = self.entry(model)
        return self._folders.cache / entry.shelf / _folder_name(entry)

    def dropped_in(self, model: str | Entry) -> tuple[Path, ...]:
        """The user's own copy: in a folder of the model's name, or loose files that bear its name."""
        entry = self.entry(model)
        names = (entry.name.casefold(), re.sub(r"-gguf$", "", entry.repository.casefold().rpartition("/")[2]))
        for shelf in (self._folders.data / entry.shelf, self._folders.shipped / entry.shelf):
            loose = (path for path in shelf.glob("*") if any(name in path.name.casefold() for name in names))
            for files in (entry.pick((shelf / _folder_name(entry)).glob("*")), entry.pick(loose)):
                # Each kind needs two files at least: weights, and a projector or a configuration.
                if len(files) >= min(2, len(entry.files)):
                    return files
        return ()

    def cached(self, model: str | Entry) -> Path | None:
        """The folder with all of its files, undamaged, if there is one. Never uses the network."""
        if own := self.dropped_in(model):
            return own[0].parent
        folder = self.folder(model)
        return folder if audit(folder)[1] else None

    def fetch(self, model: str | Entry, stop: Stop) -> Path:
        if found := self.cached(model):
            return found
        entry = self.entry(model)
        result: Future[None] = Future()
        # On a thread of its own, so that a stop need not wait for a silent network.
        threading.Thread(target=self._download, args=(entry, stop, result), name="download", daemon=True).start()
        while not stop.poll(result.done, timeout=60):
            pass
        try:
            result.result()
        except (Unavailable, OSError, ValueError) as error:
            place = self._folders.data / entry.shelf / _folder_name(entry)
            raise Unavailable(
                f"Could not fetch {entry.name}: {error}. Try again when that is put right, "
                f"or copy its files from {entry.repository} into {place}."
            ) from None
        return self.folder(entry)

    def verify(self, model: str | Entry) -> None:
        """Read the download in full, about a second a gigabyte, so that `fetch` replaces whatever is damaged."""
        discard_damaged(self.folder(model))

    def files(self, model: str | Entry, stop: Stop) -> tuple[Path, ...]:
        """Like `fetch`, but the files themselves, in the order of the entry's patterns."""
        return self.dropped_in(model) or self.entry(model).pick(self.fetch(model, stop).iterdir())

    def remove(self, model: str | Entry) -> bool:
        """Delete the download and what was derived from it, never the user's own copy. False if there was none."""
        entry = self.entry(model)
        if not self.folder(entry).exists():
            return False
        try:
            with self._lock(entry).acquire(timeout=0):
                shutil.rmtree(self.folder(entry))
        except Timeout:
            raise OperateError(f"{entry.name} is being downloaded. Stop that first.") from None
        except OSError as error:
            raise OperateError(f"Could not remove {entry.name}: {error}. Close whatever uses it.") from None
        return True

    def _lock(self, entry: Entry) -> FileLock:
        folder = self.folder(entry)
        folder.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(folder.with_name(f".{folder.name}.lock"))

    def _download(self, entry: Entry, stop: Stop, result: Future[None]) -> None:
        try:
            from assistant.catalog.download import download

            with self._lock(entry):
                stop.check()
                if not self.cached(entry):  # another process may have fetched it meanwhile
                    download(entry, self.folder(entry), stop, lambda *at: self._emit(Downloading(entry.name, *at)))
        except BaseException as error:
            result.set_exception(error)
        else:
            result.set_result(None)


def _folder_name(entry: Entry) -> str:
    return re.sub(r"^\.", "%2E", quote(entry.name.replace("/", "--"), safe=""))
