"""One mistake costs one task, and mending an earlier answer opens no shortcut."""

import dataclasses
import inspect
import sys

import numpy as np
import pytest

from pca_lab.checks import task as registry
from pca_lab.checks.calls import plain
from pca_lab.checks.routes import EIGENSOLVER
from pca_lab.checks.run import Conditions, under, verdict
from pca_lab.checks.task import earlier_tasks, find_task
from tests.checks import model_solutions
from tests.checks.model_solutions import LESSON, TASKS, label


def notebook(code, **names):
    names |= {"__name__": "__main__"}
    exec(f"import numpy as np\nfrom pca_lab import check\n{code}", names)
    return names


def unanswered(*args, **named):
    raise NotImplementedError()


def shifted(value):
    return tuple(map(shifted, value)) if isinstance(value, tuple) else 2 * np.asarray(value) + 1


@pytest.mark.parametrize("task", TASKS, ids=label)
@pytest.mark.parametrize("state", ["blank", "wrong", "undefined"])
def test_a_wrong_answer_costs_no_other_task(task, state):
    names = model_solutions.solved(LESSON[task])
    model = names.pop(task)
    if state == "blank":
        names[task] = unanswered if callable(model) else ...
    elif state == "wrong":
        names[task] = (lambda *a, **k: shifted(plain(model(*a, **k)))) if callable(model) else 77
    users = [one for one in TASKS if task in [t.name for t in earlier_tasks(TASKS[one])]]
    assert [str(found) for one in users if (found := verdict(TASKS[one], names[one], 1))] == []


@pytest.mark.parametrize("lesson", model_solutions.CELLS)
def test_tasks_are_in_the_notebooks_order_with_the_stubs_parameters(lesson):
    names = [name for name in LESSON if LESSON[name] == lesson]
    assert [task.name for task in earlier_tasks(TASKS[names[-1]])] == names[:-1]
    for name in (name for name in names if TASKS[name].draw):
        ours, theirs = TASKS[name].solve, model_solutions.answer(name)
        stub = list(inspect.signature(theirs).parameters)
        assert list(inspect.signature(ours).parameters)[: len(stub)] == stub


CHAIN = """
def center(X):
    return X - X.mean()
def covariance(X):
    return center(X).T @ center(X) / len(X)
def variance_along(X, a):
    return a @ covariance(X) @ a / (a @ a)
"""


def test_the_tick_names_the_cause_and_the_notebook_is_left_as_it_was(capsys):
    names = notebook(CHAIN + "before = center\ncheck('variance_along', variance_along)")
    assert capsys.readouterr().out == "✓ variance_along is right, once `center` is.\n"
    assert names["center"] is names["before"]


@pytest.mark.parametrize(
    "later",
    [
        "def covariance(X, c=center): return c(X).T @ c(X) / len(X)",
        "c = center\ndef covariance(X): return c(X).T @ c(X) / len(X)",
        "tools = {'c': center}\ndef covariance(X): return tools['c'](X).T @ tools['c'](X) / len(X)",
    ],
)
def test_a_wrong_answer_is_mended_under_any_name(capsys, later):
    names = notebook(f"{CHAIN}{later}\ncheck('covariance', covariance)")
    assert capsys.readouterr().out == "✓ covariance is right, once `center` is.\n"
    assert verdict(find_task("center"), names["center"], 0) is not None


def test_a_second_mistake_is_diagnosed_by_itself():
    names = notebook(CHAIN.replace("/ len(X)", "/ (len(X) - 1)"))
    failure = verdict(find_task("covariance"), names["covariance"], 0)
    assert failure.mistake == "divides-by-n-1" and "a right `center`" in failure.headline


def test_a_lent_answer_that_is_kept_is_a_shortcut_afterwards():
    keeper = "def covariance(X):\n    kept.append(center)\n    center(X)"
    names = notebook(f"center = lambda X: X\n{keeper}", kept=[])
    verdict(find_task("covariance"), names["covariance"], 0)
    assert verdict(find_task("center"), names["kept"][-1], 0).mistake == "shortcut"


def test_neither_the_task_itself_nor_a_later_one_is_lent():
    names = notebook("def center(X):\n    return covariance(X)\ndef covariance(X): return X")
    assert verdict(find_task("center"), names["center"], 0) is not None


@pytest.mark.parametrize(
    "call",
    [
        "np.linalg.eigh(C)",
        "renamed(C)",
        "np.linalg.svd(C)",
        "np.linalg.norm(C, 2)",
        "np.roots([1, 2, 3])",
        "scipy.linalg.eig(C)",
        "scipy.linalg.lapack.dsyev(C)",
        "scipy.sparse.linalg.eigsh(C, 1)",
        "principal_axes(C, 1)",  # blank, so ours is lent
    ],
)
def test_a_ruled_out_route_is_known_by_any_name(call):
    names = notebook(
        "import scipy.linalg, scipy.sparse.linalg\nfrom numpy.linalg import eig as renamed\n"
        f"def answer(C):\n    {call}\n    return model(C)",
        model=model_solutions.answer("power_iteration"),
    )
    task = find_task("power_iteration")
    assert verdict(task, names["model"], 0) is None
    assert verdict(task, names["answer"], 0).mistake == EIGENSOLVER.name


def test_what_the_first_edition_allowed_keeps_its_tick_there(monkeypatch):
    task = dataclasses.replace(find_task("center"), once_allowed=["pca_lab.PCA"])
    monkeypatch.setattr(registry, "_shipped", lambda: {"lesson": [task]})
    code = "from pca_lab import PCA\ncheck('center', lambda X: X - PCA(1).fit(X).mean_)"
    notebook(code, get_ipython=None)
    with under(Conditions(edition=1)):
        notebook(code)
    for names in ({}, {"get_ipython": None, "EDITION": 2}):
        with pytest.raises(AssertionError, match="doesn't allow"):
            notebook(code, **names)


@pytest.fixture
def add_module(tmp_path, monkeypatch):
    monkeypatch.setattr(registry.tasks, "__path__", [*registry.tasks.__path__, str(tmp_path)])
    monkeypatch.setattr(registry, "_shipped", registry._shipped.__wrapped__)
    yield (tmp_path / "extra.py").write_text
    sys.modules.pop("pca_lab.checks.tasks.extra", None)


def test_a_module_of_helpers_among_the_tasks_is_harmless(add_module):
    add_module("def helper(): ...")
    assert verdict(find_task("center"), lambda X: X - X.mean(axis=0), 0) is None


def test_two_tasks_with_one_name_are_refused(add_module):
    add_module("from pca_lab.checks.task import Task\nTASKS = [Task('center', '', '', int)]")
    with pytest.raises(ValueError, match="'center', in lesson03.py and extra.py"):
        find_task("center")
