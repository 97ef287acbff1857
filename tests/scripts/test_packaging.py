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
    return [Requirement(line) for lines in lists for line in lines]


def test_every_dependency_is_pinned_to_a_release_that_it_allows():
    pins = requirements(line for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#")
    for wanted in requirements(PROJECT["dependencies"], *EXTRAS.values()):
        releases = [next(iter(pin.specifier)).version for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert any(release in wanted.specifier for release in releases), f"run scripts/pin for {wanted}"


def test_every_library_that_the_product_imports_is_a_dependency():
    imported = set()
    for path in (ROOT / "assistant").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    declared = {canonicalize_name(each.name) for each in requirements(PROJECT["dependencies"], EXTRAS["llama"])}
    declared.add("pytest")  # the plugin runs inside it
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
