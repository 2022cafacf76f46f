"""Diagnoses that need more than one look at the output."""

import dataclasses
import gc

import numpy as np
import pytest
import scipy

from pca_lab.checks.faults import Faults
from pca_lab.checks.run import verdict
from pca_lab.checks.steps import slips
from pca_lab.checks.task import Mistake, Task, find_task
from pca_lab.reference.autoencoder import train

EIG = np.linalg.eig


def judged(name, code):
    names = {"__name__": "__main__"}
    exec(f"import numpy as np, scipy.linalg\nfrom numpy.linalg import eig\n{code}", names)
    return verdict(find_task(name), names[name], 0)


OVERWRITTEN = {
    "reconstruct": """
def reconstruct(X, p):
    X -= X.mean(axis=0)
    axes = np.linalg.svd(X)[2][:p]
    return X @ axes.T @ axes + X.mean(axis=0)""",
    "held_out_scores": """
def held_out_scores(X_train, X_test, p):
    X_train -= X_train.mean(axis=0)
    X_test -= X_train.mean(axis=0)
    axes = np.linalg.svd(X_train)[2][:p]
    return X_train @ axes.T, X_test @ axes.T""",
    "align_map": """
def align_map(Y, target):
    Y -= Y.mean(axis=0)
    target -= target.mean(axis=0)
    U, _, Vt = np.linalg.svd(Y.T @ target)
    return Y @ U @ Vt + target.mean(axis=0)""",
}


@pytest.mark.parametrize("name", OVERWRITTEN)
def test_a_mean_taken_after_centring_in_place(name):
    assert judged(name, OVERWRITTEN[name]).mistake == "changes-argument"


def test_a_change_in_place_that_is_not_the_cause_is_not_blamed():
    code = "def center(X):\n    X = np.asarray(X, float)\n    X -= X.mean(axis=0)\n"
    assert judged("center", code + "    X /= X.std(axis=0)\n    return X").mistake == "standardised"
    assert judged("center", code + "    return -X").mistake == "wrong-sign"
    assert judged("center", code + "    return X") is None


def test_a_right_answer_that_overwrites_its_argument_costs_no_later_task(capsys):
    code = """
import numpy as np
from pca_lab import check
def center(X):
    X = np.asarray(X, float)
    X -= X.mean(axis=0)
    return X
def covariance(X):
    center(X)
    return center(X).T @ center(X) / len(X)
def variance_along(X, a):
    raw = np.mean((X @ a) ** 2)
    center(X)
    return (raw - np.mean(X @ a) ** 2) / (a @ a)
check("covariance", covariance)
check("variance_along", variance_along)"""
    exec(code, {"__name__": "__main__"})
    assert capsys.readouterr().out.splitlines() == [
        "✓ covariance is right.",
        "✓ variance_along is right, once `center` stops changing its arguments.",
    ]


AXES = """
def principal_axes(X, p):
    values, vectors = {}(np.cov(X.T, bias={}))
    return vectors.T[::{step}][:p], values[::{step}][:p]"""


@pytest.mark.parametrize("solver", ["np.linalg.eig", "eig", "scipy.linalg.eig"])
@pytest.mark.parametrize("step", [1, -1])
def test_unsorted_eig_by_any_name(solver, step):
    found = judged("principal_axes", AXES.format(solver, True, step=step))
    assert found.mistake == "unsorted" and "second" not in found.headline
    assert np.linalg.eig is EIG


def test_unsorted_eig_with_a_second_mistake():
    found = judged("principal_axes", AXES.format("eig", False, step=1))
    assert found.mistake == "unsorted" and "n − 1" in found.headline


def test_a_known_mistake_with_a_general_slip():
    found = verdict(find_task("covariance"), lambda X: X.T @ X / (len(X) - 1), 0)
    assert found.mistake == "no-centring" and "n − 1" in found.headline


def test_a_shape_alone_names_no_mistake():
    found = verdict(find_task("pca_scores"), lambda X, axes: np.sin(X), 0)
    assert found.mistake == "wrong-shape"


def test_whole_numbers_that_often_agree_name_no_mistake():
    mistakes = [Mistake("zero", "It is 0.", like=lambda n: 0)]
    task = Task("toy", "", "", lambda n: n * n, lambda _: [(3,), (4,), (6,)], mistakes)
    assert verdict(task, lambda n: n // 6, 0).mistake == "unrecognised"


def test_a_dictionary_is_read_in_the_order_of_its_labels():
    def by_group(y_true, y_predicted, groups):
        return {g: np.mean((y_true == y_predicted)[groups == g]) for g in groups}

    assert verdict(find_task("group_accuracies"), by_group, 0) is None


@pytest.mark.parametrize("key", ["axes", 0])
def test_another_dictionary_is_told_what_to_give(key):
    found = verdict(find_task("principal_axes"), lambda X, p: {key: X}, 0)
    assert found.mistake == "dictionary" and "2 values" in found.headline
    assert "an array" in verdict(find_task("center"), lambda X: {key: X}, 0).headline


def plain_task(name):
    """The task without its own mistakes, so that only the shared diagnoses speak."""
    return dataclasses.replace(find_task(name), mistakes=())


def lengths(X, q):
    return np.linalg.norm(X - q, axis=1)


def table(X, Y):
    return np.linalg.norm(X[:, None] - Y, axis=2)


@pytest.mark.parametrize(
    ("name", "answer", "clue"),
    [
        ("distances_to", lambda X, q: lengths(X, q)[:1], "Only the first"),
        ("distances_to", lambda X, q: lengths(X, q)[-1], "Only the last"),
        ("distances_to", lambda X, q: lengths(X, q)[1:], "The first is missing"),
        ("distances_to", lambda X, q: lengths(X, q)[:-1], "stops too soon"),
        ("distances_to", lambda X, q: np.tile(lengths(X, q), 2), "Cut it down"),
        ("distances_to", lambda X, q: np.ones(len(X) + 1) * q[0], "always 1 too long"),
        ("distances_to", lambda X, q: lengths(X, q).sum(), "boiled down"),
        ("distances_to", lambda X, q: lengths(X.T, 0), "columns of `X`, and should be"),
        ("distances_to", lambda X, q: lengths(X[:, :2], q[:2]), "only in two dimensions"),
        ("distances_to", lambda X, q: lengths(X, q).round(2), "rounded"),
        ("distances_to", lambda X, q: lengths(X, q) // 1, "cut off"),
        ("distances_to", lambda X, q: np.sort(lengths(X, q)), "wrong places"),
        ("distances_to", lambda X, q: lengths(X, q).clip(0, 1e6), "numbers are huge"),
        ("distances_to", lambda X, q: lengths(X, q) if len(X) < 9 else None, "some inputs only"),
        ("distances_to", lambda X, q: 0 * X[:, 0], "always gives 0"),
        ("distances_to", lambda X, q: X[:, 0] * np.nan, "holds NaN"),
        ("pairwise_distances", lambda X, Y: table(X, Y).ravel(), "`reshape`"),
        ("pairwise_distances", lambda X, Y: np.triu(table(X, Y)), "still 0"),
        ("center", lambda X: X - X[0], "off by the same vector"),
        ("center", lambda X: abs(X - X.mean(0)), "minus signs"),
        ("center", lambda X: (X - X.mean(0)) / X.std(0), "Each column has"),
        ("center", lambda X: (X - X.mean(0)) / lengths(X, 0)[:, None], "Each row points"),
        ("project_onto_axes", lambda X, A: (X @ A.T, X), "Only `X_hat` is wrong"),
        ("project_onto_axes", lambda X, A: ((X @ A.T).round(2), (X @ A.T @ A).round(2)), "rounded"),
    ],
)
def test_a_result_shows_how_it_is_wrong(name, answer, clue):
    assert clue in verdict(plain_task(name), answer, 0).headline


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("X[: len(X) / 2]", "use `//`"),
        ("X[len(X) / 2]", "use `//`"),
        ("X[0, 0, 0]", "more axes than"),
        ("X[len(X)]", "index 4 on an axis of length 4"),
        ("np.zeros(2, 3)", "brackets of its own"),
        ("max(X, axis=0)", "have no `axis`"),
        ("X ^ 2", "written with `**`"),
        ("float(X)", "one number is wanted"),
        ("round(X)", "`np.round`"),
        ("X.sort().T", "give back None"),
        ("X - X.mean", "round brackets"),
        ("X.shape()", "not a function"),
        ("[a for a, b, c in X]", "names on the left"),
        ("np.linalg.svd(X).T", "Unpack"),
        ("X @ X", "2 meets 4"),
        ("X.dot(X)", "(4,2) and (4,2)"),
        ("X @ X.sum()", "single number"),
        ("X - X.mean(1)", "`[:, None]`"),
        ("X * X.T", "(4,2) and (2,4)"),
        ("np.linalg.eigh(X)", "square"),
        ("np.linalg.inv(0 * X.T @ X)", "no inverse"),
        ("np.split(X, 3)", "number of pieces"),
        ("scipy.linalg.hadamard(3)", "power of two"),
        ("scipy.spatial.distance.cdist(X, X.T)", "equally wide"),
        ("scipy.optimize.brentq(np.exp, 0, 1)", "both ends"),
        ("scipy.optimize.brentq(np.sqrt, -1, 1)", "gives NaN"),
        ("(total := total + 1)", "no value yet"),
        ("(lambda a, b: a)([X, X])", "needs `*` in front"),
        ("X.mean(2)", "no such axis"),
        ("X.reshape(3, 3)", "multiply to 8"),
    ],
)
def test_an_exception_is_given_its_cause(line, cause):
    names = {"np": np, "scipy": scipy}
    exec(f"def center(X):\n    return {line}", names)
    assert cause in verdict(plain_task("center"), names["center"], 0).headline


def slope_of_the_gap(u, v):
    slope = (u[0] - v[0]) / (u[1] - v[1])
    return np.array([1, -slope])


def root_of_a_negative(X, q):
    squares = -((X - q) ** 2).sum(axis=1)
    return np.sqrt(squares)


@pytest.mark.parametrize(
    ("name", "answer", "told"),
    [
        ("hiding_direction", slope_of_the_gap, "(u[1] - v[1])` divides by 0."),
        ("distances_to", root_of_a_negative, "`return np.sqrt(squares)` takes the root of a neg"),
    ],
)
def test_the_line_that_lost_a_number_is_shown(name, answer, told):
    assert told in str(verdict(find_task(name), answer, 0))


def toy(solve, **fields):
    def draw(rng):
        return [(rng.normal(3, 1, (n, 3)),) for n in (4, 7)]

    return Task("toy", "", "No.", solve, draw, **fields)


def spread(X, axis=0, power=2):
    return np.sum(np.abs(X - X.mean(axis=axis)) ** power) / len(X)


def test_a_table_of_steps_names_single_slips_and_pairs():
    table = slips(spread, axis=[(None, "mean", "Mean.")], power=[(1, "power", "Power.")])
    task = toy(spread, mistakes=table)
    assert verdict(task, lambda X: spread(X, power=1), 0).headline.endswith("yet. Power.")
    both = verdict(task, lambda X: spread(X, None, 1), 0)
    assert both.mistake == "mean" and "Mean. Also: Power." in both.headline


def test_a_step_is_blamed_only_if_the_answer_is_right_without_it():
    task = toy(spread, mistakes=[Mistake("mean", "Mean.", right_on=lambda X: (X - X.mean(0),))])
    assert verdict(task, lambda X: np.sum((X + X.mean(0)) ** 2) / len(X), 0).mistake == "mean"
    assert verdict(task, lambda X: spread(X, power=3), 0).mistake == "unrecognised"
    raised = verdict(task, lambda X: spread(X) if X.sum() < 1 else X[99], 0)
    assert "index 99" in raised.headline and raised.headline.endswith("Mean.")


def test_a_last_resort_waits_for_every_other_diagnosis():
    task = toy(spread, mistakes=[Mistake("any", "Any.", when=lambda *_: True, last_resort=True)])
    assert verdict(task, lambda X: -spread(X), 0).mistake == "wrong-sign"
    assert verdict(task, lambda X: spread(X, power=3), 0).mistake == "any"


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (lambda X: (X.min(0), X.max(0), -X.sum(0)), "`total` has the wrong sign"),
        (lambda X: (X.min(0), X[0], X.sum(0)), "Only `high` is wrong"),
        (lambda X: X.min(), "nothing else. Return `low, high, total`"),
        (lambda X: (X[1], X[0], X.sum(0)), "`total` right, so look at `low` and `high`"),
        (lambda X: (X.max(0), X.min(0), X.sum(0)), "order. Return `low, high, total`"),
    ],
)
def test_results_are_called_by_their_names(answer, told):
    task = toy(lambda X: (X.min(0), X.max(0), X.sum(0)), returns=("low", "high", "total"))
    assert told in verdict(task, answer, 0).headline


def test_a_fault_quotes_what_it_measured():
    faults = Faults(lambda out, X: ("big", out) if out else None, {"big": "It is {:.1f}."})
    task = toy(lambda X: 0.0, judge=faults.judge, mistakes=faults.mistakes())
    found = verdict(task, lambda X: 300.04 + len(X), 0)
    assert found.mistake == "big" and "It is 304.0." in found.headline


def mean_of(X, axis):
    return X.mean(axis=axis)


def passes_a_wrong_axis(X):
    return X - mean_of(X, 2)


def test_an_exception_in_a_helper_shows_the_call_too():
    told = verdict(plain_task("center"), passes_a_wrong_axis, 0).headline
    assert "`return X.mean(axis=axis)`" in told and "`return X - mean_of(X, 2)`" in told


def test_library_code_that_the_garbage_collector_runs_is_no_shortcut():
    litter = [train(np.eye(3), h=2, p=1, steps=5)]
    next(litter[0])
    litter.append(litter)  # only the collector can close the unfinished generator now
    held = [litter]
    del litter

    def center(X):
        held.clear()
        gc.collect()
        return X - X.mean(axis=0)

    assert verdict(find_task("center"), center, 0) is None


@pytest.mark.parametrize(
    ("answer", "blamed"),
    [(lambda x: x.sum() + 1e-6, True), (lambda x: x[:4].sum(), False)],
    ids=["added-constant", "stops-early"],
)
def test_the_scale_is_blamed_only_if_scaling_mends_the_answer(answer, blamed):
    task = Task(
        "total", "", "", lambda x: x.sum(), lambda rng: [(rng.random(3),), (1e-4 * rng.random(9),)]
    )
    assert ("numbers are tiny" in str(verdict(task, answer, 0))) == blamed


def test_whole_numbers_refuse_lost_fractions_but_forgive_an_error():
    def in_place(x):
        x /= 2
        return x

    task = Task("half", "", "", lambda x: x / 2, lambda rng: [(np.arange(3),), (rng.random(4),)])
    assert verdict(task, in_place, 0) is None
    assert verdict(task, lambda x: (x / 2).astype(x.dtype), 0).mistake == "integer-array"
    assert verdict(task, lambda x: x / 2 + 0 * x[3], 0).mistake == "index-out-of-range"
    only_whole = Task("half", "", "", lambda x: x / 2, lambda rng: [(np.arange(3),)])
    assert verdict(only_whole, in_place, 0).mistake == "integer-array"
