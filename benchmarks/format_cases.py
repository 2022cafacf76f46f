"""Cases in the forms that data come in: float32, Fortran order, DataFrames and sparse matrices.

No solver has been tuned to the shapes in FRESH, and the benchmark reports their mean separately.
Whoever tunes to one should move it to TUNED, and put a new shape in its place.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import random_array

from benchmarks import linear_cases as linear
from benchmarks import manifold_cases as manifold
from benchmarks.linear_cases import laplace, simulated, text
from benchmarks.timing import split
from pca_lab import datasets

FORMS = {
    "float32": lambda X: X.astype(np.float32),
    "float32 + 1000": lambda X: (X + 1000).astype(np.float32),
    "Fortran": np.asfortranarray,
    "DataFrame": pd.DataFrame,
    "CSC": lambda X: X.tocsc(),
    "CSR": lambda X: X.tocsr(),
}
SOLVERS = ("covariance_eigh", "arpack")


def as_form(form, case, fresh):
    def data():
        X, y = split(case.data())
        return FORMS[form](X), y

    slack = max(case.slack, 1e-6) if "32" in form else case.slack  # the peer rounds to float32
    return replace(case, data_name=f"{form}, {case.data_name}", data=data, slack=slack, fresh=fresh)


def scattered():
    return random_array((40000, 300), density=0.03, rng=0)


def noise():
    return np.random.default_rng(0).standard_normal((2000, 1200))


def pictures(n=900):
    return datasets.posed_faces(n).X


def halved(X):
    return X.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)).reshape(len(X), -1)


def small_digits(n):
    return lambda: halved(manifold.digits(n))


def points(n, d):
    return lambda: simulated(n, d)()[0]


TUNED = [
    ("DataFrame", linear.pca("heads 900×2304", pictures, 8, "arpack")),
    ("CSR", linear.pca("text 5000×20000", lambda: text(5000, 20000), 10)),
    ("CSR", linear.pca("40000×300", scattered, 25, "covariance_eigh")),
    ("float32", linear.svd("4000×900", simulated(4000, 900), 16)),
    (
        "float32",
        linear.pca("digits 12000×784", lambda: linear.moved_digits(12000), 30, *SOLVERS),
    ),
    ("float32", linear.pca("8000×384", simulated(8000, 384), 24, *SOLVERS)),
    ("float32", linear.pca("300×40000", simulated(300, 40000), 10, "arpack")),
    ("float32 + 1000", linear.pca("60000×64", simulated(60000, 64), 6, "arpack", "full")),
    ("Fortran", linear.pca("30000×200", simulated(30000, 200), 5, "arpack")),
    ("Fortran", linear.pca("noise 2000×1200", noise, 10, *SOLVERS)),
    ("DataFrame", linear.pca("2500×1800", simulated(2500, 1800), 3, "arpack")),
    ("CSR", linear.pca("text 7000×9000", lambda: text(7000, 9000), 15)),
    ("float32", linear.svd("6000×1100", simulated(6000, 1100), 7)),
    ("CSC", linear.svd("text 8000×6000", lambda: text(8000, 6000), 30)),
    ("DataFrame", linear.lda("20000×60", simulated(20000, 60), eigen=True)),
    ("float32", linear.lda("3000×400", simulated(3000, 400), eigen=True)),
    ("float32", linear.nmf("digits 1500×196", small_digits(1500), 12)),
    ("CSC", linear.nmf("text 2000×5000", lambda: text(2000, 5000), 10)),
    ("float32", linear.vq("10000×48", simulated(10000, 48), 32)),
    ("DataFrame", linear.vq("digits 4000×196", small_digits(4000), 10)),
    ("float32", linear.fastica("Laplace 30000×8", laplace(30000, 8))),
    ("DataFrame", linear.fastica("Laplace 10000×5", laplace(10000, 5))),
    ("DataFrame", manifold.mds("1200×40", points(1200, 40))),
    (
        "Fortran",
        manifold.mds(
            "distances 900×900", lambda: manifold.city_block_distances(900), "precomputed"
        ),
    ),
    ("float32", manifold.isomap("1500×64", points(1500, 64))),
    ("DataFrame", manifold.isomap("S-curve 2500×3", lambda: datasets.s_curve(2500).X)),
    ("Fortran", manifold.lle("digits 1500×196", small_digits(1500))),
    ("DataFrame", manifold.lle("S-curve 3000×3", lambda: datasets.s_curve(3000).X)),
    ("float32", manifold.kernel_pca("RBF, 1500×128", points(1500, 128), 10, kernel="rbf")),
    ("DataFrame", manifold.kernel_pca("cubic, 2500×8", points(2500, 8), 4, kernel="poly")),
    (
        "float32",
        manifold.kernel_pca("cosine, digits 1300×196", small_digits(1300), 8, kernel="cosine"),
    ),
    (
        "float32",
        manifold.kernel_pca("cubic, digits 1700×196", small_digits(1700), 12, kernel="poly"),
    ),
]
FRESH = [
    (
        "float32",
        linear.pca("digits 20000×196", lambda: halved(linear.moved_digits(20000)), 40, *SOLVERS),
    ),
    ("float32", linear.pca("5000×1024", simulated(5000, 1024), 12, *SOLVERS)),
    ("float32", linear.pca("heads 500×2304", partial(pictures, 500), 25, "arpack")),
    ("float32 + 1000", linear.pca("25000×150", simulated(25000, 150), 4, "arpack", "full")),
    ("Fortran", linear.pca("200×25000", simulated(200, 25000), 15, "arpack")),
    ("DataFrame", linear.pca("70000×45", simulated(70000, 45), 8, "arpack")),
    ("DataFrame", linear.pca("3500×1300", simulated(3500, 1300), 20, *SOLVERS)),
    ("CSR", linear.pca("text 12000×4000", lambda: text(12000, 4000), 20)),
    ("Fortran", linear.svd("9000×350", simulated(9000, 350), 10)),
    ("CSR", linear.svd("text 4500×15000", lambda: text(4500, 15000), 60)),
    ("Fortran", linear.lda("40000×30", simulated(40000, 30), eigen=True)),
    ("float32", linear.lda("6000×250", simulated(6000, 250), eigen=True)),
    ("DataFrame", linear.nmf("digits 2500×196", small_digits(2500), 8)),
    ("CSR", linear.nmf("text 4000×3000", lambda: text(4000, 3000), 15)),
    ("Fortran", linear.vq("15000×20", simulated(15000, 20), 24)),
    ("float32", linear.vq("digits 3000×784", partial(manifold.digits, 3000), 12)),
    ("Fortran", linear.fastica("Laplace 60000×6", laplace(60000, 6))),
    ("float32", linear.fastica("Laplace 15000×12", laplace(15000, 12))),
    ("float32", manifold.mds("1800×300", points(1800, 300))),
    (
        "DataFrame",
        manifold.mds(
            "distances 1400×1400", partial(manifold.city_block_distances, 1400), "precomputed"
        ),
    ),
    ("Fortran", manifold.isomap("digits 1200×196", small_digits(1200))),
    ("float32", manifold.isomap("roll 1800×3", partial(manifold.roll, 1800))),
    ("float32", manifold.lle("1200×80", points(1200, 80))),
    ("Fortran", manifold.lle("roll 6000×3", partial(manifold.roll, 6000))),
    ("DataFrame", manifold.kernel_pca("RBF, 2800×30", points(2800, 30), 6, kernel="rbf")),
    (
        "float32",
        manifold.kernel_pca(
            "RBF, digits 2300×196", small_digits(2300), 15, kernel="rbf", gamma=0.05
        ),
    ),
]
CASES = [as_form(*case, fresh=False) for case in TUNED]
CASES += [as_form(*case, fresh=True) for case in FRESH]
