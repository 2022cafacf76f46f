"""What all the linear estimators promise: scikit-learn's interface, and no NaN from any input."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_estimator

import pca_lab
from pca_lab import LDA, NMF, PCA, VQ, Eigenfaces, FastICA, Infomax, TruncatedSVD, datasets

MODELS = [
    PCA(2),
    PCA(2, whiten=True),
    TruncatedSVD(2),
    LDA(2),
    Eigenfaces(2),
    NMF(2),
    NMF(2, solver="mu"),
    NMF(2, beta_loss="kullback-leibler"),
    NMF(2, beta_loss="kullback-leibler", solver="mu"),
    VQ(2),
    FastICA(2),
    Infomax(2),
]
ITERATIVE = [NMF(3), VQ(5), FastICA(3), Infomax(3)]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)
iris = datasets.iris()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "kind",
    [PCA, TruncatedSVD, LDA, Eigenfaces, NMF, VQ, FastICA, Infomax],
    ids=lambda k: k.__name__,
)
def test_check_estimator(kind):
    check_estimator(kind())


@every_model
def test_grid_search_over_a_pipeline_of_dataframes(model):
    steps = [("reduce", clone(model)), ("classify", LogisticRegression(C=10, max_iter=500))]
    pipeline = Pipeline(steps).set_output(transform="pandas")
    table = pd.DataFrame(iris.X, columns=iris.features)
    search = GridSearchCV(pipeline, {"reduce__n_components": [1, 2]}, cv=2, error_score="raise")
    reducer = search.fit(table, iris.y).best_estimator_["reduce"]
    assert search.best_score_ > 0.6
    assert reducer.transform(table).columns[0] == f"{type(model).__name__.lower()}0"
    with pytest.raises(ValueError, match="order"):
        reducer.transform(table[iris.features[::-1]])


@every_model
@pytest.mark.parametrize("shape", [(501, 60), (12, 40)])
def test_fit_transform_is_fit_then_transform_and_repeats_exactly(model, shape):
    X, y = np.random.default_rng(0).exponential(size=shape), np.arange(shape[0]) % 3
    X.setflags(write=False)
    Y = clone(model).fit_transform(X, y)
    assert_allclose(clone(model).fit(X, y).transform(X), Y, atol=1e-9)
    assert_array_equal(clone(model).fit_transform(X, y), Y)


@every_model
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, np.float32, bool, object])
def test_dtype_does_not_matter(model, dtype):
    X = (iris.X.mean(axis=0) < iris.X if dtype is bool else iris.X * 30).astype(int)
    expected = clone(model).fit_transform(X.astype(float), iris.y)
    assert_allclose(clone(model).fit_transform(X.astype(dtype), iris.y), expected, atol=1e-9)


def awkward_inputs():
    X = np.random.default_rng(0).exponential(size=(12, 4))
    inputs = {
        "zeros": 0 * X,
        "constant": 0 * X + 0.1,
        "rank one": X[:, :1] * X[0],
        "two distinct rows": X[np.arange(12) % 2],
        "one entry": np.eye(12, 4) * [1, 0, 0, 0],
        "empty row and column": np.pad(X[1:, 1:], (0, 1)),
        "huge": X * 1e280,
        "tiny": X * 1e-280,
        "far": X + 1e15,
        "mixed units": X * [1e-150, 1, 1e9, 1e150],
        "outlier": np.vstack([X[1:], X[0] * 1e30]),
    }
    return inputs | {f"{name}, wide": np.tile(X, 5) for name, X in inputs.items()}


@every_model
def test_awkward_input_gives_finite_output_or_names_the_rank(model):
    whitens = isinstance(model, FastICA | Infomax) or getattr(model, "whiten", False)
    for name, X in awkward_inputs().items():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", RuntimeWarning)
            try:
                Y = (fitted := clone(model)).fit_transform(X, np.arange(12) % 3)
            except ValueError as error:
                assert whitens and "has rank" in str(error), name
                continue
            assert np.isfinite(Y).all() and np.isfinite(fitted.transform(X)).all(), name
        for attribute, value in vars(fitted).items():
            if attribute.endswith("_") and value is not None:
                assert not np.isnan(value).any(), (name, attribute)


@every_model
def test_errors_say_what_is_wrong(model):
    model, table = clone(model), pd.DataFrame(iris.X, columns=list("abcd"))
    with pytest.raises(NotFittedError):
        model.transform(iris.X)
    with pytest.raises(ValueError, match="Column 'name' holds"):
        model.fit(table.assign(name="setosa"), iris.y)
    with pytest.raises(ValueError, match="Column 'day' holds"):
        model.fit(table.assign(day=pd.Timestamp("2020-01-01")), iris.y)
    table.loc[7, "c"] = np.nan
    for gappy in (table, table.convert_dtypes()):
        with pytest.raises(ValueError, match="row 7, column 'c'. Drop"):
            model.fit(gappy, iris.y)
    with pytest.raises(ValueError, match=r"too many.*Use n_components=\d+ or fewer"):
        model.set_params(n_components=200).fit(iris.X, iris.y)
    for count in (0, -1, 2.5, "two", True):
        with pytest.raises(ValueError, match="whole number"):
            model.set_params(n_components=count).fit(iris.X, iris.y)


@pytest.mark.parametrize("model", ITERATIVE, ids=repr)
def test_progress_is_shown_only_when_asked(model, capsys):
    clone(model).fit(iris.X)
    assert capsys.readouterr().err == ""
    clone(model).set_params(verbose=True).fit(iris.X)
    assert type(model).__name__ in capsys.readouterr().err


@pytest.mark.parametrize("model", ITERATIVE, ids=repr)
def test_running_out_of_steps_warns(model):
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        clone(model).set_params(max_iter=1).fit(iris.X)


@pytest.mark.parametrize("model", [PCA(50), TruncatedSVD(50), LDA()], ids=repr)
def test_a_matrix_that_will_not_fit_is_refused(model, monkeypatch):
    monkeypatch.setattr("pca_lab.methods.memory.available_bytes", lambda: 10**6)
    with pytest.raises(MemoryError, match="600 × 600"):
        clone(model).fit(np.eye(600), np.arange(600) % 2)


@pytest.mark.parametrize("name", [name for name in pca_lab.__all__ if name[0].isupper()])
def test_every_estimator_has_an_example_that_runs(name):
    text = getattr(pca_lab, name).__doc__
    assert ">>> from pca_lab import" in text and "SKIP" not in text
