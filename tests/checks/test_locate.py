"""A slip that no task lists is found by changing a copy of the student's function."""

import linecache
import textwrap

import numpy as np
import pytest

from pca_lab import check
from pca_lab.checks.failure import CheckFailed
from pca_lab.checks.locate import locate
from pca_lab.checks.repairs import find_slip
from pca_lab.checks.task import Task, find_task
from pca_lab.checks.trial import quietly


def pull(X, centre, rate):
    gaps = X - centre
    return rate * gaps.T @ np.sqrt(np.sum(gaps**2, axis=1)) / len(X)


def draw(rng):
    return [(rng.normal(size=(n, 3)), rng.normal(size=3), 1 + rng.random()) for n in (4, 7)]


PULL = Task("pull", "", "", pull, draw)
RIGHT = """\
def pull(X, centre, rate):
    total = 0
    for x in X:
        gap = x - centre
        total = total + gap * np.sqrt(np.sum(gap**2))
    return rate * total / len(X)
"""


def cell(source, name="pull", **values):
    """A function as a notebook would hold it."""
    source, file = textwrap.dedent(source), f"<cell {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    notebook = {"__name__": "__main__", "np": np, **values}
    exec(compile(source, file, "exec"), notebook)
    return notebook[name]


def slip_in(source):
    with quietly():
        return find_slip(PULL, cell(source), (source.splitlines(True), 1), {}, 0)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "told"),
    [
        ("x - centre", "x + centre", 4, "`x + centre` has a wrong sign"),
        ("x - centre", "x", 4, "has not had `centre` taken off"),
        ("np.sum(", "np.mean(", 5, "`mean` is the wrong function"),
        ("gap**2", "gap**3", 5, "the 3 in `gap ** 3` is not the right number"),
        ("gap**2", "x**2", 5, "`x` in `x ** 2` is the wrong quantity"),
        ("np.sqrt(np.sum(gap**2))", "np.sum(gap**2)", 5, "needs a square root"),
        ("np.sum(gap**2)", "np.sum(gap)**2", 5, "check the order and the brackets"),
        ("total + gap *", "gap *", 5, "`total` is overwritten"),
        ("len(X)", "X.shape[1]", 6, "the 1 in `X.shape[1]` is not the right number"),
        (" / len(X)", "", 6, "has not been divided by `len(X)`"),
        ("rate * total", "total.T / rate * rate", 6, "`rate` does not belong"),
        ("    return", "        return", 3, "is indented into the loop"),
        ("rate * total / len(X)", "np.round(rate * total / len(X), 2)", 6, "`round` does not"),
        ("total = 0", "total = 0; m = X.mean(axis=0); X = X - m; total += m", 2, "`m` is not need"),
        ("total = 0", "s = X.std(axis=0); total = 0 * s; X = X / s; rate *= s", 2, "`s` is not"),
    ],
)
def test_one_slip_is_placed_and_named(right, wrong, line, told):
    sentence = slip_in(RIGHT.replace(right, wrong))
    assert f"line {line} " in sentence and told in sentence


def test_nothing_is_said_of_two_slips_or_of_none():
    assert slip_in(RIGHT.replace("- centre", "+ centre").replace("np.sum", "np.max")) is None
    assert slip_in(RIGHT) is None


def test_a_change_that_loops_for_ever_is_passed_over():
    counting = RIGHT.replace(
        "for x in X:", "i = 0\n    while i < len(X):\n        x, i = X[i], 1 + i"
    )
    endless = counting.replace("x, i = X[i], 1 + i", "x = X[i]\n        i += 1")
    assert "lacks a factor of `rate`" in slip_in(endless.replace("rate * total", "total"))


def test_changed_code_reaches_neither_the_notebook_nor_its_folder(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    meddling = RIGHT.replace("total = 0", "total = 0; data[:] = 1; np.save('x', data); print(X)")
    answer = cell(meddling.replace("x - centre", "x + centre"), data=(data := np.zeros(3)))
    assert "line 4" in locate(PULL, answer, [], 0)
    assert not data.any() and not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "trouble", ["np.ones(10**8) + 1", "__import__('os')._exit(3)", "np.sort(np.ones(10**6)); lock"]
)
def test_a_search_that_breaks_down_names_no_place(trouble):
    source = RIGHT.replace("total = 0", f"total = 0; {trouble}").replace("x - c", "x + c")
    assert locate(PULL, cell(source, lock=(x for x in [])), [], 0) is None


COVARIANCE = """
    def center(X):
        return X

    def covariance(X):
        Xc = center(X)
        return Xc.T @ np.abs(Xc) / len(X)
"""


def test_check_tells_the_line_in_the_cell_despite_a_wrong_earlier_answer():
    with pytest.raises(CheckFailed, match="line 7 would make it pass: `np.abs` does not belong"):
        check("covariance", cell(COVARIANCE, "covariance"))


def test_grading_does_not_wait_for_the_search(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert locate(find_task("covariance"), cell(COVARIANCE, "covariance"), ["center"], 0) is None


def test_a_mistake_that_is_known_keeps_its_own_advice():
    source = "def covariance(X):\n    return X.T @ X / len(X)"
    with pytest.raises(CheckFailed, match="not centred") as failed:
        check("covariance", cell(source, "covariance"))
    assert "One change" not in str(failed.value)


def test_a_ranking_is_not_mended_by_shifting_its_scores():
    task = Task("second", "", "", lambda x: np.argsort(x)[-2], lambda rng: [(-rng.random(5),)])
    source = "def second(x):\n    y = x.copy()\n    y[y.argmax()] = False\n    return y.argmax()"
    with quietly():
        told = find_slip(task, cell(source, "second"), (source.splitlines(True), 1), {}, 0)
    assert told is None


def test_a_break_that_should_skip_one_pass_is_named():
    skipping = RIGHT.replace("in X:", "in [centre, *X]:\n        if x is centre: break")
    source = skipping.replace("gap * np.sqrt(np.sum(gap**2))", "gap * (r := gap @ gap) / r**0.5")
    assert "`break` ends the whole loop" in slip_in(source)


def test_the_line_replaces_the_guess_in_a_claim():
    source = """
        def low_rank(A, k):
            U, s, Vt = np.linalg.svd(A)
            return np.maximum(U[:, :k] * s[:k] @ Vt[:k], 0)
    """
    with pytest.raises(CheckFailed, match=r"of A\. One change to line 4"):
        check("low_rank", cell(source, "low_rank"))


def test_the_line_follows_a_step_that_is_named():
    source = """
        def fisher_axes(within, between, p):
            values, V = np.linalg.eig(np.linalg.solve(within, between))
            A = V[:, np.argsort(-values.real)[:p]].real.T
            return np.array([w / (w @ within @ w) for w in A])
    """
    with pytest.raises(CheckFailed, match=r"(?s)directions are right.*One change to line 5"):
        check("fisher_axes", cell(source, "fisher_axes"))


HALF_A_TABLE = """\
def covariance(X):
    Z, d = X - X.mean(axis=0), X.shape[1]
    C = np.zeros((d, d))
    for i in range(d):
        for j in range(i, d):
            C[i, j] = Z[:, i] @ Z[:, j] / len(X)
    return C
"""
WRONG_END = """\
def reconstruct(X, p):
    Z = X - X.mean(axis=0)
    V = np.linalg.eigh(Z.T @ Z)[1][:, :p]
    return Z @ V @ V.T + X.mean(axis=0)
"""


@pytest.mark.parametrize(
    ("name", "source", "told"),
    [("covariance", HALF_A_TABLE, "starts too late"), ("reconstruct", WRONG_END, "smallest eig")],
)
def test_a_minus_sign_that_mends_by_a_trick_is_not_offered(name, source, told):
    with quietly():
        slip = find_slip(find_task(name), cell(source, name), (source.splitlines(True), 1), {}, 0)
    assert told in slip
