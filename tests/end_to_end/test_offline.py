"""With only loopback, everything works, no other address is tried, and a proxy is left alone."""

import re
import socket
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from tests.end_to_end.test_main_job import SENTENCE, VOICE, greeting
from tests.support.confined import confine, pass_on
from tests.support.models import stand_in
from tests.support.servers import OLLAMA_TAG, ollama

OPEN_GOAL = "make the heading look less shouty"
PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy")


@contextmanager
def traced(operate, *arguments, ports=(), **variables):
    """Gives the running program, then checks every address that it or its children sent to."""
    trace = operate.folder / "trace"
    outside, inside = socket.socketpair()
    with socket.create_server(("127.0.0.1", 0)) as proxy, outside, inside:
        proxy_port = proxy.getsockname()[1]
        strace = ["strace", "-D", "-f", "-qq", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmmsg", "-o", trace]
        operate.prefix = confine(strace, inside, [proxy_port, *ports])
        proxies = dict.fromkeys(PROXY_VARIABLES, f"http://127.0.0.1:{proxy_port}")
        running = operate.start("--max-steps", "1", *arguments, pass_fds=[inside.fileno()], **proxies, **variables)
        listeners = pass_on(outside, [proxy_port, *ports])
        try:
            yield running
        finally:
            for listener in listeners:
                listener.shutdown(socket.SHUT_RDWR)
                listener.close()
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    calls = trace.read_text(errors="replace")
    assert "AF_UNIX" in calls
    tried = set(re.findall(r'AF_INET6?, sin6?_port=htons\((\d+)\)[^"]*"([^"]+)"', calls))
    assert tried == {(str(port), "127.0.0.1") for port in ports}


def test_voice_commands_ocr_and_the_local_model_stay_on_the_machine(stage, operate, audio):
    by_ocr = {**audio.environment, "OPERATE_SIGHT__ACCESSIBILITY": "false"}
    with traced(operate, "--voice", "-m", str(stand_in()), **by_ocr) as running:
        running.next("listening")
        audio.say(SENTENCE, VOICE)
        running.next("finished", status="success")
        assert greeting(stage) == "hello world"
        running.tell("Open Calculator and calculate 123 + 456")
        assert "579" in running.next("finished")["summary"]
        running.tell(OPEN_GOAL)
        running.next("thought")


def test_ollama_is_reached_on_loopback_and_nothing_else_is(stage, operate):
    stage.start("galculator")
    with ollama() as url:
        model = ("-m", f"ollama:{OLLAMA_TAG}")
        with traced(operate, *model, ports=[urlsplit(url).port], OLLAMA_HOST=url) as running:
            running.tell(OPEN_GOAL)
            running.next("thought")
