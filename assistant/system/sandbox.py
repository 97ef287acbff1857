"""Bubblewrap: a command sees the system's programs and the folders that it was given, and nothing else."""

from __future__ import annotations

import functools
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

_PROGRAMS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store")
# Not all of /etc, which can hold keys.
_CONFIGURATION = (
    *("alternatives", "fonts", "group", "ld.so.cache", "localtime", "mime.types", "nsswitch.conf", "os-release"),
    *("passwd", "hosts", "resolv.conf", "ssl/certs", "ca-certificates", "pki/tls/certs", "pki/ca-trust"),
)


@functools.cache
def available() -> bool:
    """Installed is not enough: containers and some distributions forbid the namespaces that it needs."""
    if not shutil.which("bwrap"):
        return False
    return subprocess.run(confine(["/bin/true"], Path("/")), capture_output=True, check=False).returncode == 0


def confine(
    argv: Sequence[str],
    start_in: Path,
    *,
    writable: Sequence[Path] = (),
    readable: Sequence[Path] = (),
    network: bool = False,
    lasting: bool = False,
) -> list[str]:
    """The command line that runs `argv` inside. Unless `lasting`, all that it starts ends with the assistant."""
    line = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--new-session", "--cap-drop", "ALL"]
    line += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    if network:
        line.append("--share-net")
    if not lasting:
        line.append("--die-with-parent")
    system = [*map(Path, _PROGRAMS), *(Path("/etc", name) for name in _CONFIGURATION)]
    mounts = dict.fromkeys([*system, *readable], "--ro-bind-try") | dict.fromkeys(writable, "--bind")
    for path, how in sorted(mounts.items()):  # a folder before what lies in it
        line += [how, str(path), str(path)]
    # Otherwise a file written anywhere else would seem to succeed, and vanish.
    return [*line, "--remount-ro", "/", "--chdir", str(start_in), "--", *argv]
