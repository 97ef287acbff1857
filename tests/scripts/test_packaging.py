import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]


def requirements(*lists):
    return {canonicalize_name(each.name): each for lines in lists for each in map(Requirement, lines)}


def test_every_dependency_is_pinned_to_a_release_that_it_allows():
    pins = requirements(line for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#")
    for name, wanted in requirements(PROJECT["dependencies"], *EXTRAS.values()).items():
        assert name in pins, "run scripts/pin"
        (pin,) = pins[name].specifier
        assert pin.version in wanted.specifier


def test_every_library_that_the_product_imports_is_a_dependency():
    imported = set()
    for path in (ROOT / "assistant").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    declared = {*requirements(PROJECT["dependencies"], EXTRAS["llama"]), "pytest"}  # the plugin runs inside pytest
    providers = packages_distributions()
    undeclared = {
        module
        for module in imported & providers.keys() - sys.stdlib_module_names - {"assistant"}
        if not declared & set(map(canonicalize_name, providers[module]))
    }
    assert not undeclared


def test_the_set_up_runs_on_the_old_python_of_an_old_system():
    for path in [ROOT / "scripts/prepare.py", *(ROOT / "scripts/setup").glob("*.py")]:
        assert ast.parse(path.read_bytes(), feature_version=(3, 8)).body
