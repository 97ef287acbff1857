"""Downloading from the Hugging Face Hub.

The hub's library names, sizes and locates the files. The bytes are read here, because `hf_hub_download` throws a
half-finished file away and cannot be stopped.
"""

from __future__ import annotations

import hashlib
import re
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

import httpx
from huggingface_hub import constants, get_token, hf_hub_url

from assistant.catalog.entries import Entry
from assistant.catalog.receipt import audit, digest, write_receipt
from assistant.core.errors import Unavailable
from assistant.core.stop import Stop

_TIMEOUT = httpx.Timeout(60.0, connect=5.0)
_REPORT_SECONDS = 0.2


@dataclass(frozen=True, slots=True)
class _Remote:
    name: str
    url: str
    size: int
    sha256: str  # empty where the hub gives none

    @property
    def partial(self) -> str:
        # The address holds the revision, so bytes of two revisions are never joined.
        return f".{hashlib.sha256(self.url.encode()).hexdigest()[:16]}.part"


def download(entry: Entry, folder: Path, stop: Stop, report: Callable[[int, int], None]) -> None:
    """Make `folder` whole. Raises `Unavailable` with the bare cause."""
    if constants.HF_HUB_OFFLINE:
        raise Unavailable("HF_HUB_OFFLINE is set")
    # The library's own client would add the names of installed software to each request.
    headers = {"User-Agent": "operate", "Accept-Encoding": "identity"}
    if token := get_token():
        headers["Authorization"] = f"Bearer {token}"
    on_loopback = httpx.URL(constants.ENDPOINT).host in ("localhost", "127.0.0.1", "::1")
    try:
        with httpx.Client(headers=headers, timeout=_TIMEOUT, follow_redirects=True, trust_env=not on_loopback) as hub:
            _complete(hub, _list(hub, entry), folder, stop, report)
    except httpx.HTTPStatusError as error:
        raise Unavailable(f"the hub refused {entry.repository} (HTTP {error.response.status_code})") from None
    except httpx.HTTPError as error:
        raise Unavailable(f"the connection to the hub failed ({str(error) or type(error).__name__})") from None


def _list(hub: httpx.Client, entry: Entry) -> list[_Remote]:
    reply = hub.get(f"{constants.ENDPOINT}/api/models/{entry.repository}", params={"blobs": "true"}, timeout=10.0)
    try:
        listing = reply.raise_for_status().json()
        revision, files = listing["sha"], {file["rfilename"]: file for file in listing["siblings"]}
    except (ValueError, LookupError, TypeError):
        raise Unavailable("the answer was not the hub's (does this network want you to sign in?)") from None
    remotes: dict[str, _Remote] = {}
    for path in sorted(files, key=lambda path: path.count("/")):
        name = PurePosixPath(path).name
        plain = re.fullmatch(r"[^.\\:][^\\:]*", name)
        if plain and name not in remotes and any(fnmatchcase(path, pattern) for pattern in entry.files):
            url = hf_hub_url(entry.repository, path, revision=revision)
            size = files[path].get("size") or hub.head(url).raise_for_status().headers.get("Content-Length", 0)
            remotes[name] = _Remote(name, url, int(size), (files[path].get("lfs") or {}).get("sha256", ""))
    if not remotes:
        raise Unavailable(f"{entry.repository} has no file like {' or '.join(entry.files)}")
    return list(remotes.values())


def _complete(
    hub: httpx.Client, remotes: list[_Remote], folder: Path, stop: Stop, report: Callable[[int, int], None]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sound, _ = audit(folder)
    digests = {remote.name: sound[remote.name] for remote in remotes if remote.name in sound}
    missing = [remote for remote in remotes if remote.name not in digests]
    # What was derived from a damaged file is suspect too.
    _clear(folder, keep={*digests, *(remote.partial for remote in missing)})
    total = sum(remote.size for remote in missing)
    needed = total - sum(path.stat().st_size for path in folder.glob(".*.part"))
    if needed > shutil.disk_usage(folder).free:
        raise Unavailable(f"it needs {needed / 1e9:.1f} GB, more than is free in {folder.parent}")
    before = 0

    def progress(done: int) -> None:
        report(before + done, total)

    for remote in missing:
        digests[remote.name] = _receive(hub, remote, folder, stop, progress)
        before += remote.size
    for remote in missing:
        (folder / remote.partial).replace(folder / remote.name)
    write_receipt(folder, digests)
    report(total, total)


def _clear(folder: Path, keep: set[str]) -> None:
    for path in folder.iterdir():
        if path.name in keep:
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _receive(hub: httpx.Client, remote: _Remote, folder: Path, stop: Stop, report: Callable[[int], None]) -> str:
    """Finish the partial file and give its digest. A damaged one is fetched once more from the start."""
    partial = folder / remote.partial
    for _ in range(2):
        partial.touch()
        while True:
            had = partial.stat().st_size
            try:
                _append(hub, remote, partial, stop, report)
                break
            except httpx.TransportError:
                if partial.stat().st_size <= had:  # go on only while each try gets further
                    raise
        sha256 = digest(partial)
        if remote.size in (0, partial.stat().st_size) and remote.sha256 in ("", sha256):
            return sha256
        partial.unlink()
    raise Unavailable(f"{remote.name} arrived damaged twice")


def _append(hub: httpx.Client, remote: _Remote, partial: Path, stop: Stop, report: Callable[[int], None]) -> None:
    had = partial.stat().st_size if remote.size else 0
    if had and had >= remote.size:
        return
    with hub.stream("GET", remote.url, headers={"Range": f"bytes={had}-"} if had else {}) as reply:
        resumed = reply.raise_for_status().status_code == httpx.codes.PARTIAL_CONTENT
        due = 0.0
        with partial.open("ab" if resumed else "wb") as file:
            for chunk in reply.iter_bytes():
                stop.check()
                file.write(chunk)
                if time.monotonic() >= due:
                    due = time.monotonic() + _REPORT_SECONDS
                    report(file.tell())
