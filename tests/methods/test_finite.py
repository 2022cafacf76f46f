"""No function or estimator computes with NaN or infinity, and none can run for ever."""

import ast
import importlib
import inspect
import pkgutil
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.utils import get_tags

import pca_lab
from pca_lab import methods
from pca_lab.arrays import Array
from pca_lab.methods.kernel_pca import kernel_pca
from pca_lab.methods.kernels import rbf_kernel
from pca_lab.methods.mds import classical_mds
from pca_lab.methods.measures import nearest_neighbor_accuracy, relative_error
from pca_lab.methods.paths import shortest_paths
from pca_lab.methods.svd import truncated_svd

MODULES = [
    importlib.import_module(f"{methods.__name__}.{module.name}")
    for module in pkgutil.iter_modules(methods.__path__)
]
ARRAY_ARGUMENTS = [
    pytest.param(function, parameter.name, id=f"{name}({parameter.name})")
    for module in MODULES
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__
    and not name.startswith("_")
    or name == "nearest_rotation"  # the reference's, wrapped
    for parameter in inspect.signature(function).parameters.values()
    if parameter.annotation == Array or Array in get_args(parameter.annotation)
]
ESTIMATORS = [getattr(pca_lab, name) for name in pca_lab.__all__ if name[0].isupper()]
BAD = [np.nan, np.inf, -np.inf]


def spoilt(X, value):
    X = np.array(X, dtype=float)
    X[2, 1] = value
    return X


def test_the_walk_finds_the_functions():
    assert {classical_mds, kernel_pca, shortest_paths} <= {p.values[0] for p in ARRAY_ARGUMENTS}


@pytest.mark.parametrize(("function", "name"), ARRAY_ARGUMENTS)
def test_every_public_function_refuses_by_name(function, name):
    others = dict.fromkeys(inspect.signature(function).parameters, np.ones((3, 3)))
    for value in [np.nan] if name == "G" else BAD:
        with pytest.raises(ValueError, match=f"{name} .*infinity"):
            function(*(others | {name: spoilt(others[name], value)}).values())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ESTIMATORS)
def test_every_estimator_refuses_by_name(kind):
    X, y = np.random.default_rng(0).random((40, 3)), np.arange(40) % 3
    Y = (model := kind()).fit_transform(X, y)
    calls = [(lambda X: kind().fit(X, y), X)] + [
        (getattr(model, name), Y if name == "inverse_transform" else X)
        for name in ("transform", "inverse_transform", "predict", "predict_proba", "recognize")
        if hasattr(model, name)
    ]
    for call, good in calls:
        for value in BAD[get_tags(model).input_tags.allow_nan :]:
            with pytest.raises(ValueError, match="infinity.*row 2, column 1"):
                call(spoilt(good, value))


@pytest.mark.parametrize("n", [100, 200])
@pytest.mark.parametrize("function", [classical_mds, kernel_pca])
def test_one_bad_pair_in_a_large_table(function, n):
    D = cdist(*[np.random.default_rng(0).random((n, 3))] * 2)
    D[5, 9] = D[9, 5] = np.inf
    with pytest.raises(ValueError, match="infinity in 2 place.*row 5, column 9"):
        function(D, 2)


@pytest.mark.filterwarnings("ignore:overflow", "ignore:invalid")
@pytest.mark.parametrize("n", [100, 200])
def test_a_finite_entry_that_overflows_later(n):
    D = cdist(*[np.random.default_rng(0).random((n, 3))] * 2)
    D[5, 9] = D[9, 5] = 1e200
    with pytest.raises(ValueError, match="overflows"):
        classical_mds(D, 2)


@pytest.mark.parametrize(
    "form",
    [list, pd.DataFrame, sparse.csc_array, sparse.lil_matrix, np.float16, lambda X: X.astype("O")],
)
def test_any_container(form):
    with pytest.raises(ValueError, match="X contains NaN.*row 2, column 1"):
        truncated_svd(X=form(spoilt(np.eye(3), np.nan)), p=1)


def test_numbers_are_checked_and_text_is_not():
    with pytest.raises(ValueError, match="gamma cannot be NaN"):
        rbf_kernel(np.eye(3), gamma=np.nan)
    with pytest.raises(ValueError, match="X_hat contains NaN"):
        relative_error([1, 2], [1, None])
    assert nearest_neighbor_accuracy([0, 1, 5, 6], pd.Series(["Nan", "Nan", "inf", "inf"])) == 1


def test_a_refusal_leaves_the_guard_on():
    with pytest.raises(ValueError, match="square"):
        classical_mds(np.ones((2, 3)), 1)
    with pytest.raises(ValueError, match="several pieces"):
        classical_mds(shortest_paths([[0, np.inf], [np.inf, 0]]), 1)


@pytest.mark.parametrize("kind", [k for k in ESTIMATORS if not get_tags(k()).input_tags.allow_nan])
def test_a_mask_is_never_ignored(kind):
    X = np.ma.masked_equal(spoilt(np.random.default_rng(0).random((40, 3)), 9999), 9999)
    with pytest.raises(ValueError, match="masked values.*row 2, column 1"):
        kind().fit(X, np.arange(40) % 3)


def test_masks_in_functions_and_masks_that_hide_nothing():
    with pytest.raises(ValueError, match="masked values"):
        truncated_svd(np.ma.masked_equal(np.eye(3), 0), 1)
    assert pca_lab.PCA().fit(
        np.ma.masked_equal([[0], [2]], 9)
    ).explained_variance_ == pytest.approx(2)


@pytest.mark.parametrize(
    "form",
    [
        lambda t: t[:, None],
        lambda t: t[:, None].astype(np.uint64),
        lambda t: [[int(x), 0.5] for x in t],
        lambda t: pd.DataFrame({"time": t, "level": 0.5}),
        lambda t: pd.DataFrame({"time": t}, dtype="Int64"),
    ],
)
def test_timestamps_give_their_variance_or_an_error(form):
    steps = np.arange(5)
    for call in (pca_lab.PCA(1).fit, lambda X: truncated_svd(X, 1)):
        with pytest.raises(ValueError, match="integers beyond 2⁵³.*Subtract"):
            call(form(1_700_000_000_000_000_001 + steps))
    model = pca_lab.PCA(1).fit(form(1_700_000_000_000_000_001 + steps * 10**9))
    assert model.explained_variance_ == pytest.approx(2.5e18)


def test_only_generators_loop_without_a_condition():
    for module in MODULES:
        for node in ast.walk(ast.parse(Path(module.__file__).read_bytes())):
            if isinstance(node, ast.While) and isinstance(node.test, ast.Constant):
                assert "yield" in ast.unparse(node.body[-1]), (module.__name__, node.lineno)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [pca_lab.PCA, pca_lab.TruncatedSVD])
@pytest.mark.parametrize("shape", [(7000, 40), (40, 7000), (800, 700), (9, 3)])
@pytest.mark.parametrize(("dtype", "offset"), [("f", 0), ("f", 1000), ("d", 0), ("d", 1e9)])
def test_a_fit_that_does_not_search_first_still_refuses_by_name(kind, shape, dtype, offset):
    X = np.random.default_rng(0).random(shape) + offset
    X[:, 1] = 0  # so that no axis looks at the spoilt column
    model = kind(2).fit(X.astype(dtype))
    for value in BAD:
        for call in kind(2).fit, model.transform:
            with pytest.raises(ValueError, match="infinity.*row 2, column 1"):
                call(spoilt(X, value).astype(dtype))
