"""The hub here is a double on loopback; tests of voice and inference fetch from the real one."""

import hashlib
import json
import os
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from assistant.catalog.catalog import Catalog
from assistant.catalog.entries import Entry
from assistant.core.errors import Stopped, Unavailable, UsageError
from assistant.core.settings import Folders
from assistant.core.stop import Stop
from assistant.voice.models import piper_file
from tests.support.faults import spoil

WEIGHTS = random.Random(1).randbytes(600_000)
FILES = {"Tiny-VL.Q4.gguf": WEIGHTS, "sub/Tiny-VL.mmproj.gguf": b"projector", "Tiny-VL.Q8.gguf": b"unwanted"}
CATALOG = """
[tiny]
kind = "vlm"
repository = "maker/Tiny-VL-GGUF"
files = ["*.Q4.gguf", "sub/*.mmproj.gguf"]
"""


class HubDouble(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append((self.path, self.headers))
        if "maker/" not in self.path:
            return self.send_error(403)
        if self.path.startswith("/api/"):
            files = [
                {"rfilename": name, "size": len(content), "lfs": {"sha256": hashlib.sha256(content).hexdigest()}}
                for name, content in FILES.items()
            ]
            content = json.dumps({"sha": "abc", "siblings": files}).encode()
        else:
            content = FILES[self.path.partition("/abc/")[2]]
        weights = content is WEIGHTS
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.ranges else 0
        content = bytes(len(content)) if weights and hub.garbles else content[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: hub.cut] if weights else content)
        return hub.flowing.wait(30) if weights else None

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), HubDouble)
    server.requests, server.cut, server.ranges, server.garbles = [], None, True, False
    server.flowing = threading.Event()
    server.flowing.set()
    address = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr("assistant.catalog.download.get_token", lambda: None)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.flowing.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def folders(tmp_path):
    folders = Folders(**{name: tmp_path / name for name in Folders.model_fields})
    (folders.shipped / "models").mkdir(parents=True)
    (folders.shipped / "models/catalog.toml").write_text(CATALOG)
    return folders


@pytest.fixture
def catalog(folders, hub):
    return Catalog(folders, lambda event: None)


def stop_half_way(folders, hub):
    stop = Stop()
    hub.cut = 250_000
    hub.flowing.clear()
    with pytest.raises(Stopped):
        Catalog(folders, lambda event: stop.set()).fetch("tiny", stop)
    hub.cut = None
    hub.flowing.set()


def test_a_model_is_fetched_once_with_progress_and_then_needs_no_network(folders, hub):
    events = []
    files = Catalog(folders, events.append).files("Tiny", Stop())
    assert [path.read_bytes() for path in files] == [WEIGHTS, b"projector"]
    assert events[0].done < events[-1].done == events[-1].total == len(WEIGHTS) + len(b"projector")
    assert {headers["User-Agent"] for _, headers in hub.requests} == {"operate"}
    hub.requests.clear()
    assert Catalog(folders, events.append).files("tiny", Stop()) == files
    assert not hub.requests


@pytest.mark.parametrize("ranges", [True, False])
def test_a_stopped_download_goes_on_where_it_ended(folders, hub, catalog, ranges):
    stop_half_way(folders, hub)
    assert catalog.cached("tiny") is None
    hub.ranges = ranges
    assert catalog.files("tiny", Stop())[0].read_bytes() == WEIGHTS
    assert any(headers["Range"] for _, headers in hub.requests)


def test_a_connection_that_keeps_dropping_still_finishes(hub, catalog):
    hub.cut = 100_000
    assert catalog.files("tiny", Stop())[0].read_bytes() == WEIGHTS


@pytest.mark.parametrize("damage", [b"", WEIGHTS[:-1], WEIGHTS[::-1], None], ids=["empty", "short", "altered", "gone"])
def test_only_a_damaged_file_is_fetched_again_and_what_was_derived_goes(hub, catalog, damage):
    weights, _ = catalog.files("tiny", Stop())
    (weights.parent / "converted").mkdir()
    weights.unlink()
    if damage is not None:
        weights.write_bytes(damage)
        os.utime(weights, (1, 1))
    assert catalog.cached("tiny") is None
    hub.requests.clear()
    catalog.fetch("tiny", Stop())
    assert weights.read_bytes() == WEIGHTS
    assert not (weights.parent / "converted").exists()
    assert not any("mmproj" in path for path, _ in hub.requests)


def test_damage_that_kept_the_size_and_date_is_found_by_reading(catalog):
    weights, _ = catalog.files("tiny", Stop())
    spoil(weights)
    catalog.verify("tiny")
    assert catalog.files("tiny", Stop())[0].read_bytes() == WEIGHTS


def test_a_damaged_voice_is_fetched_again_before_it_is_loaded(folders, catalog):
    (folders.shipped / "models/catalog.toml").write_text(CATALOG.replace('"vlm"', '"piper"'))
    spoil(piper_file("tiny", catalog, Stop()))
    assert piper_file("tiny", catalog, Stop()).read_bytes() == WEIGHTS


def test_a_cache_that_was_copied_is_still_good(catalog):
    weights, _ = catalog.files("tiny", Stop())
    os.utime(weights, (1, 1))
    assert catalog.cached("tiny") == weights.parent


def test_wrong_bytes_from_the_hub_are_never_kept(hub, catalog):
    hub.garbles = True
    with pytest.raises(Unavailable, match="damaged"):
        catalog.fetch("tiny", Stop())
    assert catalog.cached("tiny") is None


def test_two_fetches_at_once_download_once(hub, catalog):
    threads = [threading.Thread(target=catalog.fetch, args=("tiny", Stop())) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sum("Q4" in path for path, _ in hub.requests) == 1


@pytest.mark.parametrize("place", ["shipped/models", "shipped/models/tiny", "data/models/tiny"])
def test_dropped_in_weights_are_used_and_never_removed(tmp_path, hub, catalog, place):
    own = [tmp_path / place / name for name in ("Tiny-VL.Q4.gguf", "Tiny-VL.mmproj.gguf")]
    for path in (*own, tmp_path / "shipped/models/Another.Q4.gguf"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"mine")
    assert list(catalog.files("tiny", Stop())) == own
    assert not catalog.remove("tiny")
    assert all(path.exists() for path in own)
    assert not hub.requests


def test_removing_takes_what_was_derived_too(catalog):
    folder = catalog.fetch(Entry("maker/other", "whisper", "maker/other", ("*.Q8.gguf", "absent.json")), Stop())
    (folder / "converted").mkdir()
    assert catalog.remove(Entry("maker/other", "whisper", "", ()))
    assert not folder.exists()


def test_no_name_reaches_outside_its_shelf(folders, catalog):
    for name in ("..", "../..", "a\\..\\..", "/etc"):
        assert catalog.folder(Entry(name, "whisper", "", ())).resolve().parent == folders.cache / "voices"


def test_a_refusal_and_a_dead_network_name_the_remedy(hub, catalog):
    with pytest.raises(Unavailable, match=r"refused closed/model \(HTTP 403\).*copy its files"):
        catalog.fetch(Entry("closed", "vlm", "closed/model", ("*",)), Stop())
    hub.shutdown()
    hub.server_close()
    with pytest.raises(Unavailable, match=r"connection to the hub failed.*copy its files"):
        catalog.fetch("tiny", Stop())


def test_a_wrong_name_or_catalog_line_is_named(folders, catalog):
    with pytest.raises(UsageError, match='Did you mean "tiny"'):
        catalog.entry("tinny")
    (folders.shipped / "models/catalog.toml").write_text(CATALOG.replace('"vlm"', '"llm"'))
    with pytest.raises(UsageError, match=r"catalog.toml: tiny.kind"):
        Catalog(folders, print).entries()
