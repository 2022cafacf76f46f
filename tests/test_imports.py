"""Imports run one way, and `check` starts without the heavy libraries."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A room may import from those before it, and from no other. docs/code-map.md has the same order.
LAB = "arrays spreadsheets reference methods datasets estimators plots checks"
CLASSROOM = """
    errors files limits settings course notebooks sandbox judge lms store results copying
    pages marking student slides grading term gradescope sample cli
"""
ROOMS = [f"pca_lab.{room}" for room in LAB.split()]
ROOMS += [f"pca_classroom.{room}" for room in CLASSROOM.split()]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("pca_lab", "pca_classroom")
    for path in (ROOT / package).rglob("*.py")
}


def imports(module):
    """Every module that it names, in functions and for type checking too."""
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in MODULES else node.module


def room(module):
    return ".".join(module.split(".")[:2])


def test_imports_run_one_way():
    inside = [module for module in MODULES if "." in module and "__main__" not in module]
    upward = [
        (module, name)
        for module in inside
        for name in imports(module)
        if name in inside and ROOMS.index(room(name)) > ROOMS.index(room(module))
    ]
    assert {room(module) for module in inside} <= set(ROOMS)
    assert upward == []


def test_no_modules_import_each_other():
    graph = {module: set(imports(module)) & MODULES.keys() for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


@pytest.mark.parametrize("part", ["reference", "checks"])
def test_needs_only_numpy_and_scipy(part):
    found = {name for one in MODULES if room(one) == f"pca_lab.{part}" for name in imports(one)}
    libraries = {name.partition(".")[0] for name in found} - sys.stdlib_module_names
    for_locating = {"cloudpickle", "psutil"} if part == "checks" else set()
    assert "numpy" in libraries and libraries <= {"pca_lab", "numpy", "scipy", *for_locating}


@pytest.mark.parametrize(
    "code",
    [
        "from pca_lab import check; from pca_lab.checks.task import all_tasks; list(all_tasks())",
        "import pca_classroom.cli",
    ],
)
def test_starts_without_heavy_libraries(code):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"sklearn", "nbgrader", "scipy", "matplotlib", "pandas"} & set(loaded)
