"""Each estimator gives what its lecture's plain version gives, on seeded random data.

The sizes lie on both sides of the solvers' switches: tall and wide, direct and iterative.
"""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import pca_lab as lab
from pca_lab import reference
from pca_lab.methods import nmf, vq
from pca_lab.methods.measures import source_correlations

rngs = st.integers(0, 10**6).map(np.random.default_rng)
sizes = st.sampled_from([(40, 3), (25, 60), (210, 4), (210, 150)])


def seeded(**more):
    quick = settings(derandomize=True, deadline=None, max_examples=12, database=None)
    return lambda test: quick(given(rng=rngs, **more)(test))


def cloud(rng, size):
    """Not centred, not round and not along the axes."""
    n, d = size
    turn = np.linalg.qr(rng.normal(size=(d, d))).Q
    return rng.normal(size=(n, d)) / np.arange(1, d + 1) @ turn + rng.normal(0, 3, d)


def assert_same_columns(Y, expected, tolerance=1e-7):
    flipped = expected * np.sign(np.sum(Y * expected, axis=0))
    assert_allclose(Y, flipped, rtol=0, atol=tolerance * np.abs(expected).max())


@seeded(size=sizes)
def test_pca(rng, size):
    X, model = cloud(rng, size), lab.PCA(3)
    axes, variances = reference.pca.principal_axes(X, 3)
    assert_same_columns(model.fit_transform(X), reference.pca.pca_scores(X, axes))
    assert_allclose(model.explained_variance_ * (len(X) - 1) / len(X), variances)
    assert_allclose(model.explained_variance_ratio_, reference.pca.explained_variance_ratio(X)[:3])
    rebuilt = model.inverse_transform(model.transform(X))
    assert_allclose(rebuilt, reference.compression.reconstruct(X, 3), atol=1e-9)


@seeded(size=sizes)
def test_truncated_svd(rng, size):
    X, model = cloud(rng, size), lab.TruncatedSVD(3)
    U, s, Vt = reference.svd.truncated_svd(X, 3)
    assert_same_columns(model.fit_transform(X), U * s)
    assert_same_columns(model.components_.T, Vt.T)
    assert_allclose(model.singular_values_, s)


@seeded(size=sizes, shrinkage=st.sampled_from([0, 0.3]))
def test_lda(rng, size, shrinkage):
    n, d = size
    y = rng.permutation(n) % 4 % 3  # classes of unequal size
    X = cloud(rng, size) + rng.normal(0, 0.3, (3, d))[y]
    shrinkage = shrinkage if d < n else 0.1
    within, between = reference.lda.scatter_matrices(X, y)
    within = (1 - shrinkage) * within + shrinkage * np.diag(np.diag(within))
    axes = reference.lda.fisher_axes(within / n, between / n, 2)
    assert_same_columns(lab.LDA(shrinkage=shrinkage).fit(X, y).components_.T, axes.T, 1e-5)


@seeded(size=sizes)
def test_eigenfaces(rng, size):
    X, people = cloud(rng, size), rng.integers(5, size=size[0])
    new = X + rng.normal(0, 0.3, size) / np.sqrt(size[1])
    axes, mean = reference.eigenfaces.snapshot_axes(X, 2), X.mean(axis=0)
    gallery = reference.pca.pca_scores(X, axes)
    off = np.array([reference.eigenfaces.face_space_distance(x, mean, axes) for x in new])
    found = [reference.eigenfaces.closest_face(axes @ (x - mean), gallery) for x in new]
    match, gaps = map(np.array, zip(*found, strict=True))
    limits = 1.01 * np.median(off), 1.01 * np.median(gaps)
    model = lab.Eigenfaces(2, face_threshold=limits[0], person_threshold=limits[1]).fit(X, people)
    assert_allclose(model.face_distance(new), off)
    assert_allclose(model.person_distance(new), gaps)
    verdicts = reference.eigenfaces.door_verdicts(off, gaps, people[match], *limits)
    assert_array_equal(model.predict(new), verdicts)


@seeded(size=sizes, loss=st.sampled_from(["frobenius", "kullback-leibler"]))
def test_nmf(rng, size, loss):
    X = rng.random((size[0], 2)) @ rng.random((2, size[1])) + 0.3 * rng.random(size)
    W, H = nmf.svd_start(X, 2)
    for _ in range(30):
        W, H = (reference.nmf.nmf_step if loss == "frobenius" else reference.nmf.divergence_step)(
            X, W, H
        )
    plain = lab.NMF(2, beta_loss=loss, solver="mu", tol=0, max_iter=30).fit(X)
    assert_allclose(plain.components_, nmf.balance(W, H)[1], rtol=1e-5, atol=1e-7)
    least = (
        np.sum((X - W @ H) ** 2) if loss == "frobenius" else reference.nmf.nmf_divergence(X, W @ H)
    )
    assert_allclose(plain.loss_curve_[-1], least, rtol=1e-5)
    assert lab.NMF(2, beta_loss=loss).fit(X).loss_curve_[-1] < least * 1.001


@seeded(size=sizes)
def test_vq(rng, size):
    X = cloud(rng, size)
    start = vq.spread_out_start(vq.Samples(X), 4, np.random.default_rng(0))
    model, codebook = lab.VQ(4, tol=0).fit(X), reference.vq.vq(X, start, 30)
    assert_allclose(model.components_, codebook, atol=1e-9)
    assert_array_equal(model.predict(X), reference.vq.vq_encode(X, codebook))


def mixtures(rng, d):
    return rng.laplace(size=(1000, d)) @ rng.normal(size=(d, d)) + rng.normal(0, 3, d)


@seeded(d=st.integers(2, 4))
def test_fastica(rng, d):
    X = mixtures(rng, d)
    S = lab.FastICA(tol=1e-12).fit_transform(X)
    assert source_correlations(reference.ica.unmix(X), S).min() > 1 - 1e-9


@seeded(d=st.integers(2, 4))
def test_infomax(rng, d):
    Z = reference.ica.whiten(X := mixtures(rng, d))
    S = lab.Infomax(extended=False).fit_transform(X)
    assert (
        source_correlations(Z @ reference.ica.infomax(Z, rate=0.7, steps=400).T, S).min() > 1 - 1e-9
    )


@seeded(size=sizes)
def test_classical_mds(rng, size):
    X = cloud(rng, size)
    D = reference.distances.pairwise_distances(X, X)
    assert_same_columns(lab.ClassicalMDS().fit_transform(X), reference.mds.classical_mds(D, 2))
    Y = lab.ClassicalMDS(metric="precomputed").fit_transform(D**1.5)  # no flat map has these
    assert_same_columns(Y, reference.mds.classical_mds(D**1.5, 2))


@seeded(size=sizes, k=st.integers(8, 12))
def test_isomap(rng, size, k):
    X = cloud(rng, size)
    model = lab.Isomap(n_neighbors=k).fit(X)
    D = reference.isomap.shortest_paths(reference.isomap.knn_graph(X, k))
    assert_allclose(model.dist_matrix_, D)
    assert_same_columns(model.embedding_, reference.mds.classical_mds(D, 2))


@seeded(size=sizes, k=st.integers(8, 12))
def test_lle(rng, size, k):
    X = cloud(rng, size)
    model, W = lab.LLE(n_neighbors=k, reg=0.01).fit(X), reference.lle.lle_weights(X, k, 0.01)
    assert_allclose(model.weights_.toarray(), W, atol=1e-9)
    assert_same_columns(model.embedding_, reference.lle.lle_embed(W, 2), 1e-5)


@seeded(size=sizes, gamma=st.floats(0.01, 2))
def test_kernel_pca(rng, size, gamma):
    X = cloud(rng, size)
    Y = lab.KernelPCA(3, kernel="rbf", gamma=gamma).fit_transform(X)
    assert_same_columns(Y, reference.kernel_pca.kernel_pca(X, gamma, 3))
