"""Installs llama-cpp-python into this Python: a wheel kept from before, a prebuilt one, or a new build."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import platformdirs
from filelock import FileLock

from .environment import pinned, say

_CONSTRAINTS = Path(__file__).resolve().parents[2] / "constraints.txt"
_NAME = "llama-cpp-python"
_PREBUILT = "https://abetlen.github.io/llama-cpp-python/whl/"  # its author's
_CUDA_BUILDS = ((13, 2), (13, 0), (12, 5), (12, 4), (12, 3), (12, 2), (12, 1), (11, 8))


def prebuilt_kinds(system: str, machine: str, nvidia_report: str) -> list[str]:
    """The prebuilt wheels worth trying, best first. On Linux a build for this very CPU beats the generic one."""
    if system == "darwin":
        return ["metal"] if machine == "arm64" else []
    kinds = []
    if driver := re.search(r"CUDA Version: (\d+)\.(\d+)", nvidia_report):
        # A driver runs any older CUDA, but the wheel needs the toolkit of its own major version: try one of each.
        usable = [build for build in _CUDA_BUILDS if build <= (int(driver[1]), int(driver[2]))]
        newest = dict(reversed(usable))
        kinds = [f"cu{major}{minor}" for major, minor in sorted(newest.items(), reverse=True)]
    return [*kinds, "cpu"] if system == "win32" else kinds


class Engine:
    def __init__(self, python: str, wheels: Path, constraints: Path) -> None:
        self._python, self._wheels, self._constraints = python, wheels, constraints

    def install(self, indexes: Sequence[str], cmake_arguments: str = "") -> bool:
        self._wheels.mkdir(parents=True, exist_ok=True)
        with FileLock(self._wheels / "lock"):
            if any(self._adopt(wheel) for wheel in self._kept()):
                return True
            for index in indexes:
                say(f"Looking for a prebuilt {_NAME} at {index}")
                if self._obtain("download", "--index-url", index, "--only-binary", _NAME, "--retries", "1"):
                    return True
            say(f"Building {_NAME}. This takes several minutes, once: the result is kept in {self._wheels}")
            return self._obtain("wheel", "--no-cache-dir", "--no-binary", _NAME, cmake_arguments=cmake_arguments)

    def _kept(self) -> list[Path]:
        return list(self._wheels.glob(f"llama_cpp_python-{pinned(self._constraints, _NAME)}-*.whl"))

    def _obtain(self, *command: str, cmake_arguments: str = "") -> bool:
        """Only a wheel that loads is kept."""
        variables = {"CMAKE_ARGS": cmake_arguments, "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count()), **os.environ}
        with tempfile.TemporaryDirectory(dir=self._wheels) as scratch:
            self._pip(*command, "--no-deps", "-c", str(self._constraints), _NAME, cwd=scratch, env=variables)
            for wheel in Path(scratch).glob("*.whl"):
                if self._adopt(wheel):
                    wheel.replace(self._wheels / wheel.name)
                    return True
        return False

    def _adopt(self, wheel: Path) -> bool:
        if self._pip("install", "-c", str(self._constraints), str(wheel)) and self._loads():
            return True
        say(f"{wheel.name} does not load on this machine.")
        self._pip("uninstall", "--yes", _NAME)
        return False

    def _loads(self) -> bool:
        return (
            subprocess.run([self._python, "-c", "import llama_cpp"], capture_output=True, check=False).returncode == 0
        )

    def _pip(self, *arguments: str, cwd: str | None = None, env: dict[str, str] | None = None) -> bool:
        command = [self._python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]
        return subprocess.run(command, cwd=cwd, env=env, check=False).returncode == 0


def main() -> bool:
    report = ""
    if shutil.which("nvidia-smi"):
        report = subprocess.run(["nvidia-smi"], capture_output=True, text=True, check=False).stdout
    kinds = prebuilt_kinds(sys.platform, platform.machine(), report)
    cuda = "CUDA Version" in report and shutil.which("nvcc")
    engine = Engine(sys.executable, platformdirs.user_cache_path("operate", appauthor=False) / "wheels", _CONSTRAINTS)
    return engine.install([_PREBUILT + kind for kind in kinds], "-DGGML_CUDA=on" if cuda else "")


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
