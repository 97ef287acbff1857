import re
import socket
import subprocess
import sys

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.confined import confine
from tests.support.serving import TOKEN, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = {"OPERATE_SERVER__MAX_QUEUED": "3", "OPERATE_CONTROL__LAUNCH_SECONDS": "200"}
    with Server(tmp_path_factory.mktemp("guard"), "--allow-host", "Lab.example", **limits) as ours:
        yield ours


def follow(server, host=None, token=TOKEN, **options):
    """The name in the URL is only ever the Host header: the socket is already connected to the server."""
    own = server.url.removeprefix("http://")
    link = socket.create_connection(("127.0.0.1", int(own.partition(":")[2])))
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return connect(f"ws://{host or own}/api/events", sock=link, additional_headers=headers, **options)


def test_every_route_refuses_no_token_a_wrong_token_a_foreign_origin_and_a_foreign_host(server):
    paths = server.curl("/openapi.json").json["paths"]
    routes = [(method, re.sub(r"\{\w+\}", "1", path)) for path in paths for method in paths[path]]
    assert len(routes) > 10
    before = server.curl("/api/tests").json
    for method, path in [*routes, ("get", "/openapi.json"), ("get", "/"), ("get", "/static/viewer.js")]:
        body = {"objective": "press enter"} if method == "post" else None
        is_open = path in ("/api/health", "/", "/static/viewer.js")
        for token in (None, "wrong", TOKEN[:-1], "é"):
            assert server.curl(path, body, token=token).status == (200 if is_open else 401), path
        for header in (
            "Origin: http://other.example",
            "Origin: null",
            "Origin: http://127.0.0.1:1",
            "Host: other.example",
        ):
            assert server.curl(path, body, "-H", header).status == 403, (path, header)
    assert server.curl("/api/tests").json == before


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"token": None}, 401),
        ({"token": "wrong"}, 401),
        ({"token": None, "subprotocols": ["operate", "token.00"]}, 401),
        ({"origin": "http://other.example"}, 403),
        ({"host": "other.example", "origin": "http://other.example"}, 403),
    ],
)
def test_the_websocket_is_refused_alike(server, options, status):
    with pytest.raises(InvalidStatus) as refusal:
        follow(server, **options)
    assert refusal.value.response.status_code == status


def test_its_own_names_and_origin_are_let_in(server):
    with follow(server, origin=server.url) as events:
        assert events.recv(30).startswith("[")
    hosts = {"localhost:9": 200, "[::1]": 200, "lab.EXAMPLE": 200, "localhost.other.example": 403, "a@localhost": 403}
    assert {host: server.curl("/api/tests", None, "-H", f"Host: {host}").status for host in hosts} == hosts
    assert server.curl("/static/../api/runs", None, "--path-as-is", token=None).status == 404


def test_a_large_body_is_refused_with_or_without_a_stated_length(server):
    body = b" " * 1_000_001
    assert server.curl("/api/tests", body).status == 413
    assert server.curl("/api/tests", body, "-H", "Transfer-Encoding: chunked").status == 413


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"{", "body"),
        (b"[" * 100_000, "body"),
        ({"objective": " "}, "objective"),
        ({"objective": "\ud800"}, "objective"),
        ({"objective": "x" * 200_001}, "objective"),
        ({"objective": "go", "timeout": float("nan")}, "timeout"),
        ({"objective": "go", "allow": ["all"]}, "allow"),
        ({"objective": "go", "launch": ["a\0"]}, "launch"),
        ({"objective": "go", "environment": {"KEY": "hunter2"}}, "launch"),
        ({"objective": "go", "secret": {"word": "hunter2"}}, "secret"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_request_is_told_its_field_without_an_echo(server, body, named):
    reply = server.curl("/api/tests", body)
    assert reply.status in (400, 422) and named in reply.json["detail"] and b"hunter2" not in reply.body


def test_a_full_queue_is_refused(server):
    server.occupy()
    assert [server.curl("/api/tests", {"objective": "press shift"}).status for _ in range(4)] == [202] * 3 + [429]
    server.curl("/api/stop", b"")
    server.reaches(server.curl("/api/tests").json[0]["job_id"], "FAILURE")


def test_a_made_token_is_printed_in_a_curl_line_that_works_and_a_chosen_one_is_not(server, tmp_path):
    assert TOKEN not in server.welcome and "$OPERATE_TOKEN" in server.welcome
    with Server(tmp_path, OPERATE_TOKEN="") as other:
        line = re.search("curl .*", other.welcome)[0]
        assert b"job_id" in subprocess.run(line, shell=True, capture_output=True, check=True).stdout
        assert other.curl("/api/tests", token=re.search(r"#token=(\S+)", other.welcome)[1]).status == 200
        assert other.curl("/api/tests", token=None).status == 401


def test_without_a_token_host_and_origin_still_count(tmp_path):
    with Server(tmp_path, "--no-token") as server:
        headers = ("Accept: */*", "Origin: http://other.example", "Host: other.example")
        assert [server.curl("/api/tests", None, "-H", line, token=None).status for line in headers] == [200, 403, 403]


def test_a_server_that_cannot_start_says_why_in_one_line(server):
    def refusal(*arguments):
        command = [sys.executable, "-m", "assistant", "serve", *arguments]
        command = confine(command) if "0.0.0.0" in arguments else command
        ended = subprocess.run(command, capture_output=True, text=True, check=False)
        assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
        return ended.stderr

    assert "--no-token" in refusal("--no-token", "--host", "0.0.0.0")
    assert "already in use" in refusal("--port", server.url.rpartition(":")[2])
