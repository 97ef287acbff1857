"""Real model servers with SmolVLM, each in a network namespace that has only loopback.

The caller's own loopback gets one port, which this file, run as a program inside the namespace, relays.
They get one thread: several spin while they wait for each other, which makes a busy machine many times slower.
"""

import asyncio
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

OLLAMA_TAG = "smolvlm:test"
_INNER_PORT = 11434
_TEMPLATE = "<|im_start|>System: {{ .System }}<end_of_utterance>\nUser: {{ .Prompt }}<end_of_utterance>\nAssistant:"
BACK_ENDS = ("llama-cpp-python", "ollama", "llama-server")


@contextmanager
def back_end(name):
    """Gives the `model` setting for SmolVLM on one of the `BACK_ENDS`."""
    from tests.support.models import smolvlm

    if name == "ollama":
        with ollama() as url, patch.dict(os.environ, OLLAMA_HOST=url):
            yield OLLAMA_TAG
    elif name == "llama-server":
        with llama_server() as url:
            yield url
    else:
        yield str(smolvlm())


@contextmanager
def ollama():
    """Gives the value for OLLAMA_HOST. The model is `OLLAMA_TAG`."""
    from tests.support.models import program, smolvlm

    with tempfile.TemporaryDirectory() as home:
        variables = {"HOME": home, "PATH": os.defpath, "OLLAMA_NO_CLOUD": "1"}
        recipe = Path(home, "Modelfile")
        projector = smolvlm().with_name("mmproj-smolvlm.gguf")
        recipe.write_text(f'FROM {smolvlm()}\nFROM {projector}\nTEMPLATE """{_TEMPLATE}"""\nPARAMETER num_thread 1\n')
        with _isolated([program("ollama"), "serve"], variables, "/api/tags") as url:
            create = [program("ollama"), "create", OLLAMA_TAG, "--file", recipe]
            subprocess.run(create, env={**variables, "OLLAMA_HOST": url}, check=True, capture_output=True)
            yield url


@contextmanager
def llama_server(model=None):
    """Gives the URL for `--model`."""
    from tests.support.models import program, smolvlm

    model = model or smolvlm()
    argv = [program("llama-server"), "--model", model, "--mmproj", next(model.parent.glob("mmproj*"))]
    argv += ["--port", str(_INNER_PORT), "--ctx-size", "8192", "--parallel", "1", "--no-warmup", "--threads", "1"]
    with _isolated(argv, {"PATH": os.defpath}, "/health") as url:
        yield f"{url}/v1"


@contextmanager
def _isolated(argv, variables, ready_path):
    with socket.create_server(("127.0.0.1", 0)) as door, tempfile.TemporaryFile() as log:
        url = f"http://127.0.0.1:{door.getsockname()[1]}"
        namespace = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--die-with-parent"]
        relay = [sys.executable, "-P", __file__, str(door.fileno())]
        variables = {**variables, "OMP_WAIT_POLICY": "passive", "MKL_NUM_THREADS": "1"}
        process = subprocess.Popen(
            namespace + relay + argv, env=variables, pass_fds=[door.fileno()], stdout=log, stderr=log
        )
        try:
            deadline = time.monotonic() + 180
            while not _answers(url + ready_path):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{argv[0]} did not start:\n{log.read().decode(errors='replace')[-2000:]}")
                time.sleep(0.1)
            yield url
        finally:
            process.kill()
            process.wait()


def _answers(url):
    with suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=5):
        return True
    return False


async def _relay(door, argv):
    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
                await writer.drain()
        writer.close()

    async def connect(reader, writer):
        try:
            inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", _INNER_PORT)
        except OSError:
            writer.close()
        else:
            await asyncio.gather(pump(reader, inner_writer), pump(inner_reader, writer))

    await asyncio.start_server(connect, sock=socket.socket(fileno=door))
    await (await asyncio.create_subprocess_exec(*argv)).wait()


if __name__ == "__main__":
    asyncio.run(_relay(int(sys.argv[1]), sys.argv[2:]))
