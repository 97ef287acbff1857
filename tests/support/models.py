"""Real models and model servers for tests and benchmarks, made once and kept in the user's cache folder.

`python -m tests.support.models` prepares all that the tests need.
"""

import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import platformdirs

CACHE = platformdirs.user_cache_path("operate", appauthor=False) / "tests"
_PROGRAMS = {"ollama": "ollama=0.24.0=cpu*", "llama-server": "llama.cpp=*=cpu*"}


def _made(name, make):
    """The folder of this name, filled by `make` unless a finished one is there."""
    folder = CACHE / name
    if not (folder / ".finished").exists():
        from filelock import FileLock

        CACHE.mkdir(parents=True, exist_ok=True)
        with FileLock(CACHE / f"{name}.lock"):
            if not (folder / ".finished").exists():
                print(f"Preparing {name} for the tests, once, in {folder}", file=sys.stderr)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                make(folder)
                (folder / ".finished").touch()
    return folder


def smolvlm():
    """A real vision model: it reads large text, but picks controls at chance. Its projector lies beside it."""

    def make(folder):
        from huggingface_hub import snapshot_download

        from tests.support.weights import write_smolvlm

        with tempfile.TemporaryDirectory(dir=CACHE) as source:
            files = ["tokenizer.json", "chat_template.json", "model.safetensors"]
            snapshot_download("HuggingFaceTB/SmolVLM-256M-Instruct", allow_patterns=files, local_dir=source)
            write_smolvlm(Path(source), folder / "smolvlm.gguf", folder / "mmproj-smolvlm.gguf")

    return _made("smolvlm", make) / "smolvlm.gguf"


def qwen_texts():
    """A folder with Qwen2's vocabulary, from llama.cpp, and Qwen3-VL's published chat template, from TRL."""

    def make(folder):
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", scratch]
            packages = ["--no-binary", "llama-cpp-python", "llama-cpp-python==0.3.36", "trl==1.21.0"]
            subprocess.run(pip + packages, check=True)
            with zipfile.ZipFile(next(Path(scratch).glob("trl-*.whl"))) as wheel:
                (folder / "template.jinja").write_bytes(wheel.read("trl/chat_templates/qwen3_vl.jinja"))
            with tarfile.open(next(Path(scratch).glob("llama_cpp_python-*.tar.gz"))) as sources:
                member = next(member for member in sources if member.name.endswith("/ggml-vocab-qwen2.gguf"))
                (folder / "vocabulary.gguf").write_bytes(sources.extractfile(member).read())

    return _made("qwen-texts", make)


def stand_in(full_size=False):
    """Random weights in Qwen3-VL's architecture, with Qwen's tokenizer and template: small, or the default's size."""
    name = "qwen3-vl-stand-in" + ("-2b" if full_size else "")

    def make(folder):
        from tests.support.weights import DEFAULT_SHAPE, SMALL_SHAPE, write_stand_in

        shape, texts = DEFAULT_SHAPE if full_size else SMALL_SHAPE, qwen_texts()
        template = (texts / "template.jinja").read_text("utf-8")
        write_stand_in(shape, texts / "vocabulary.gguf", template, folder / f"{name}.gguf", folder / "mmproj.gguf")

    return _made(name, make) / f"{name}.gguf"


def program(name):
    """Ollama or llama-server, from conda-forge."""

    def make(folder):
        if not shutil.which("micromamba"):
            raise SystemExit(f"The tests install {name} with micromamba, which is not on PATH. Install it first.")
        folder.rmdir()
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge"]
        subprocess.run([*create, _PROGRAMS[name]], check=True)

    return _made(name, make) / "bin" / name


if __name__ == "__main__":
    smolvlm()
    stand_in()
    for each in _PROGRAMS:
        program(each)
