"""Model-written answers to exercise 03 for the sample class: right ones, and common mistakes.

They are not the lesson's model answers, which an installed wheel does not have.
"""

RIGHT = {
    "eigenvalues_by_hand": "eigenvalues_by_hand = (7.0, 2.0)",
    "center": "def center(X):\n    means = X.sum(axis=0) / len(X)\n    return X - means",
    "covariance": (
        "def covariance(X):\n    Z = X - np.mean(X, axis=0)\n    return np.dot(Z.T, Z) / X.shape[0]"
    ),
    "variance_along": ("def variance_along(X, a):\n    return np.var(X @ a) / np.dot(a, a)"),
    "principal_axes": (
        "def principal_axes(X, p):\n"
        "    variances, axes = np.linalg.eigh(np.cov(X.T, bias=True))\n"
        "    best = np.argsort(-variances)[:p]\n"
        "    return axes[:, best].T, variances[best]"
    ),
    "explained_variance_ratio": (
        "def explained_variance_ratio(X):\n"
        "    C = np.cov(X.T)\n"
        "    return np.sort(np.linalg.eigvalsh(C))[::-1] / np.trace(C)"
    ),
    "pca_scores": "def pca_scores(X, axes):\n    return np.inner(X - X.mean(axis=0), axes)",
    "power_iteration": (
        "def power_iteration(C):\n"
        "    w = np.random.default_rng(1).normal(size=len(C))\n"
        "    for step in range(500):\n"
        "        w = np.dot(C, w)\n"
        "        w /= np.sqrt(np.sum(w**2))\n"
        "    return np.dot(w, C @ w), w"
    ),
}

# name → (task, a piece of the right answer, what the student wrote instead)
MISTAKES = {
    "row means": ("center", "X.sum(axis=0) / len(X)", "X.mean(axis=1, keepdims=True)"),
    "no centring": ("covariance", "X - np.mean(X, axis=0)", "X"),
    "n - 1": ("covariance", "X.shape[0]", "(X.shape[0] - 1)"),
    "long direction": ("variance_along", " / np.dot(a, a)", ""),
    "smallest first": ("principal_axes", "-variances", "variances"),
    "rows for columns": ("principal_axes", "axes[:, best].T", "axes[best]"),
    "one step": ("power_iteration", "range(500)", "range(1)"),
}

# name → (answer, its share of the points or None to leave it unmarked, the marker's comment)
WRITTEN = {
    "good": (
        "The new unit makes that column's variance $100^2$ times larger, so the first axis is "
        "just that sensor. The arm moves as before and still needs two numbers, so my colleague "
        "is wrong. I would put the column back into degrees.",
        1.0,
        "Clear and complete.",
    ),
    "partial": (
        "One column is now much bigger than the others, so it takes over the first component. "
        "I would standardise the data.",
        2 / 3,
        "Right cause and a good remedy. But is your colleague's conclusion correct?",
    ),
    "unmarked": ("The shares changed because PCA depends on the units of each feature.", None, ""),
}
