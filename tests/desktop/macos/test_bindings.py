"""The macOS code cannot run here, and pyobjc has no type stubs. This holds it against the tables in pyobjc's wheels."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.platforms
ROOT = Path(__file__).parents[3]
SOURCES = [*(ROOT / "assistant/desktop/macos").glob("*.py"), ROOT / "assistant/sight/ax.py"]
PACKAGES = {"AX": ("HIServices",), "Quartz": ("Quartz", "CoreFoundation"), "AppKit": ("AppKit", "Foundation")}
# One type in an Objective-C signature, once its structures have been taken out.
TYPE = re.compile(r"[rnNoO]*\^*(?:@\??|\S)")


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pyobjc")
    wheels = [f"pyobjc-framework-{name}" for name in ("ApplicationServices", "Cocoa", "Quartz")]
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python-platform", "macos"]
    subprocess.run([*install, "--target", folder, "-c", ROOT / "constraints.txt", *wheels], check=True)
    return {
        alias: "".join(path.read_text() for name in names for path in (folder / name).rglob("*.py"))
        for alias, names in PACKAGES.items()
    }


def nodes():
    return (node for path in SOURCES for node in ast.walk(ast.parse(path.read_text())))


def is_binding(node):
    return isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in PACKAGES


def test_every_function_and_constant_that_is_used_exists(tables):
    used = {(node.value.id, node.attr) for node in nodes() if is_binding(node)}
    missing = {name for alias, name in used if not re.search(rf"\b{name}\b", tables[alias])}
    assert len(used) > 80
    assert missing == set()


def test_every_function_is_given_as_many_arguments_as_its_signature_has(tables):
    checked = 0
    for call in (node for node in nodes() if isinstance(node, ast.Call) and is_binding(node.func)):
        found = re.search(rf'"{call.func.attr}": \(\s*b"([^"]+)"', tables[call.func.value.id])
        if found and not any(isinstance(argument, ast.Starred) for argument in call.args):
            signature = found[1]
            while "{" in signature:
                signature = re.sub(r"\{[^{}]*\}", "S", signature)
            assert len(call.args) == len(TYPE.findall(signature)) - 1, call.func.attr
            checked += 1
    assert checked > 50
