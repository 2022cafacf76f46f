"""Imports run one way, and `check` starts without the heavy libraries."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import pca_lab

PACKAGE = Path(pca_lab.__file__).parent
FORBIDDEN = {
    "methods": (
        "sklearn",
        "pca_lab.estimators",
        "pca_lab.checks",
        "pca_lab.grading",
        "pca_lab.cli",
    ),
    "estimators": ("pca_lab.checks", "pca_lab.grading", "pca_lab.cli"),
    "datasets": ("pca_lab.plots", "pca_lab.checks", "pca_lab.grading", "pca_lab.cli"),
    "plots": ("pca_lab.checks", "pca_lab.grading", "pca_lab.cli"),
    "checks": ("sklearn", "nbgrader", "pca_lab.estimators", "pca_lab.grading", "pca_lab.cli"),
    "grading": ("pca_lab.cli",),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", FORBIDDEN)
def test_imports_run_one_way(part):
    found = [(path.name, name) for path in (PACKAGE / part).rglob("*.py") for name in imports(path)]
    assert found
    assert [pair for pair in found if pair[1].startswith(FORBIDDEN[part])] == []


@pytest.mark.parametrize(
    "code",
    [
        "from pca_lab import check; from pca_lab.checks.task import all_tasks; list(all_tasks())",
        "import pca_lab.cli",
    ],
)
def test_starts_without_heavy_libraries(code):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"sklearn", "nbgrader", "scipy", "matplotlib", "pandas"} & set(loaded)
