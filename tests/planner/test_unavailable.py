import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


@pytest.fixture
def hub():
    """A double for a model hub that refuses everything."""

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_error(403)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


def test_a_refused_download_fails_with_its_remedy_and_a_missing_control_starts_none(operate, stage, hub, tmp_path):
    stage.start("galculator")
    variables = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "XDG_CACHE_HOME": str(tmp_path / "cache")}
    missing = operate.outcome("--model", "gui-owl-2b", "--prompt", "click Tulip", **variables)
    assert (missing["exit"], hub.asked) == (1, []) and "Tulip" in missing["summary"]
    refused = operate.outcome("--model", "gui-owl-2b", "--prompt", "make it look calmer", **variables)
    assert (refused["exit"], refused["steps"]) == (1, 0)
    assert hub.asked and "copy its files" in refused["summary"]
