"""What a student sees from `check`, and what counts as a shortcut."""

import dataclasses
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from scipy import sparse

import pca_lab
from pca_lab import check
from pca_lab.checks import CheckFailed
from pca_lab.checks.run import Conditions, under, verdict
from pca_lab.checks.task import Task, find_task


def covariance(X):
    return np.cov(X.T, bias=True)


def failure(name, answer):
    with pytest.raises(AssertionError) as caught:
        check(name, answer)
    assert isinstance(caught.value, CheckFailed)
    return caught.value


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame, sparse.csr_array])
def test_a_right_answer_gets_a_tick(capsys, wrap):
    assert check("covariance", lambda X: wrap(covariance(X))) is None
    assert capsys.readouterr().out == "✓ covariance is right.\n"


def test_stubs_are_not_answered_yet():
    def center(X):
        raise NotImplementedError()

    assert str(failure("center", center)) == "`center` is not answered yet."
    assert "needs `center`" in str(failure("covariance", lambda X: center(X)))
    assert failure("eigenvalues_by_hand", ...).mistake == "not-answered"


def test_an_exception_points_at_the_students_line():
    def invert(X):
        return np.linalg.inv(X)

    found = failure("covariance", invert)
    assert "`return np.linalg.inv(X)`" in found.headline and "LinAlgError" in found.headline


def test_an_unknown_mistake_gets_an_input_the_result_and_the_property():
    found = failure("covariance", lambda X: covariance(X) + np.sin(X[0, 0]))
    assert found.mistake == "unrecognised"
    assert all(text in str(found) for text in ("X = [[", "your result:", "Entry (j, k)"))


def test_the_headline_holds_none_of_the_input():
    def tell(X):
        raise ValueError(f"secret {X}")

    found = failure("covariance", tell)
    assert "secret [[" in str(found) and "[[" not in found.headline


def test_a_value_tasks_answer_is_not_given_away():
    assert "7" not in str(failure("eigenvalues_by_hand", [5, 4]))


def test_a_notebook_shows_no_traceback(capsys):
    InteractiveShell().run_cell(
        "from pca_lab import check\ncheck('center', lambda X: X - X.mean())"
    )
    shown = capsys.readouterr().out
    assert shown.startswith("✗ `center` is not right yet") and "Traceback" not in shown


def test_a_misspelt_task_is_no_verdict_on_the_answer():
    with pytest.raises(LookupError, match="Did you mean 'covariance'"):
        check("covarience", covariance)


def test_a_result_in_place_of_the_function():
    assert failure("covariance", np.eye(2)).mistake == "not-a-function"


def test_the_seed_changes_the_inputs_only_inside_its_block():
    public = str(failure("center", lambda X: X))
    with under(Conditions(seed=5)):
        assert str(failure("center", lambda X: X)) != public
    assert str(failure("center", lambda X: X)) == public


def by_pca_lab(X):
    return X - pca_lab.PCA(1).fit(X).mean_


def by_sklearn(X):
    from sklearn.preprocessing import scale

    return scale(X, with_std=False)


def in_a_thread(X):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(by_sklearn, X).result()


@pytest.mark.parametrize("answer", [by_pca_lab, by_sklearn, in_a_thread])
def test_library_shortcuts_fail(answer):
    assert failure("center", answer).mistake == "shortcut"


def test_a_task_can_allow_one_library_step():
    task = dataclasses.replace(find_task("center"), allow=["pca_lab.PCA"])
    assert verdict(task, by_pca_lab, 0) is None
    assert verdict(task, by_sklearn, 0).mistake == "shortcut"


def test_importing_or_loading_data_is_no_shortcut():
    def center(X):
        from sklearn import decomposition  # noqa: F401

        pca_lab.datasets.iris()
        return X - X.mean(axis=0)

    assert verdict(find_task("center"), center, 0) is None


def test_outputs_of_one_shape_may_be_stacked():
    task = dataclasses.replace(find_task("center"), solve=lambda X: (X, 2 * X), mistakes=[])
    assert verdict(task, lambda X: np.array([X, 2 * X]), 0) is None
    assert verdict(task, lambda X: X, 0).mistake == "wrong-count"


def test_common_errors_get_a_likely_cause():
    assert failure("center", lambda X: X if X > 0 else -X).mistake == "array-in-if"
    assert failure("center", lambda X: X - list(X).mean()).mistake == "not-an-array"


def test_the_evidence_shows_small_numbers_and_the_answers_warnings():
    def vanishing(X):
        return 1e-9 * np.nan_to_num(np.log(-np.abs(X)), nan=3.5)

    told = str(failure("center", vanishing))
    assert "3.5e-09" in told and "warning: invalid value encountered in log, at `return" in told


def test_the_evidence_points_into_a_result_too_large_to_show():
    task = Task("ramp", "", "", lambda n: np.arange(n), lambda rng: [(99,)])
    told = str(verdict(task, lambda n: np.where(np.arange(n) == 50, 7, np.arange(n)), 0))
    assert "entry [50] is 7, not 50" in told
