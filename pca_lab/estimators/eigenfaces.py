"""A face recogniser that can answer "unknown" and "not a face"."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin

from pca_lab.arrays import Array
from pca_lab.estimators.base import Reducer, check_number, class_labels
from pca_lab.estimators.pca import count_or_share
from pca_lab.methods.centered import centered
from pca_lab.methods.eigenfaces import choose_thresholds, face_space_distances
from pca_lab.methods.neighbors import nearest
from pca_lab.methods.pca import variance_shares
from pca_lab.methods.scaling import EPS
from pca_lab.methods.svd import decompose

UNKNOWN, NOT_A_FACE = "unknown", "not a face"


@dataclass(repr=False, eq=False)
class Eigenfaces(ClassifierMixin, Reducer):
    """Recognise a face by its nearest neighbour in face space, or refuse it.

    An image far from face space is "not a face". One that is near face space but far from every
    training face is "unknown". Any other is the person in the nearest training face.

    `recognize` always refuses in those words. So does `predict` when the people's labels are
    text. When they are numbers, `predict` stays numeric, as scikit-learn's metrics need, and
    gives -1 for "unknown" and -2 for "not a face".

    Parameters
    ----------
    n_components : int, float or None, default=0.85
        The number of eigenfaces, or the share of the variance that they must explain.
    face_threshold : float or "auto", default="auto"
        The distance from face space beyond which an image is not a face. "auto" is 1.25 times
        the largest distance of a held-out training face. `numpy.inf` never refuses.
    person_threshold : float or "auto", default="auto"
        The distance from the nearest training face beyond which a face is unknown. "auto" is
        set by `false_refusal_rate`. `numpy.inf` never refuses.
    false_refusal_rate : float, default=0.2
        The share of new shots of known people that may be called unknown, if they vary as the
        training shots do. With one shot a person it is the share of strangers let in instead.

    Attributes
    ----------
    components_ : ndarray of shape (p, d)
        The eigenfaces, as unit rows.
    mean_ : ndarray of shape (d,)
        The mean face.
    explained_variance_ratio_ : ndarray of shape (p,)
        The share of the variance along each eigenface.
    n_components_ : int
        The number of eigenfaces.
    classes_ : ndarray
        The people, sorted.
    face_threshold_ : float
        The greatest distance from face space that is still a face.
    person_threshold_ : float
        The greatest distance from a known face that is still that person.
    false_acceptance_rate_ : float or None
        The share of strangers to expect to be taken for someone, judged on held-out people.
        None if there is only one person, or neither threshold is "auto".
    unknown_label_ : str or int
        What `predict` gives for a stranger.
    not_a_face_label_ : str or int
        What it gives for a non-face. If people have negative numbers, these two labels are the
        numbers below the lowest.

    Examples
    --------
    >>> from pca_lab import Eigenfaces, datasets
    >>> X, person = datasets.faces().X, datasets.faces().y
    >>> model = Eigenfaces(40).fit(X[:300:2], person[:300:2])
    >>> model.recognize([X[61], X[365], X[61] > 0.5])  # a new shot, a stranger, a stencil
    array([7, 'unknown', 'not a face'], dtype=object)
    """

    n_components: int | float | None = 0.85
    _: KW_ONLY
    face_threshold: float | str = "auto"
    person_threshold: float | str = "auto"
    false_refusal_rate: float = 0.2

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from images as the rows of X (n × d) and the person y in each."""
        X = self._training_data(X)
        self.classes_, self._people = class_labels(self, y, len(X))
        self.unknown_label_, self.not_a_face_label_ = _refusal_labels(self.classes_)
        data = centered(X)
        found = decompose(data, count_or_share(self.n_components, X.shape))
        self.mean_, self.components_, p = data.mean, found.A, len(found.A)
        self.explained_variance_ratio_ = variance_shares(found)
        distances, self._gallery = face_space_distances(X, self.mean_, self.components_)
        face, person, strangers = 0.0, 0.0, np.zeros(0)
        if (rate := check_number("false_refusal_rate", self.false_refusal_rate)) > 1:
            raise ValueError(f"false_refusal_rate is a share between 0 and 1, not {rate}.")
        if "auto" in (self.face_threshold, self.person_threshold):
            face, person, strangers = choose_thresholds(X, self._people, p, rate)
        # A training image itself is never refused, though rounding may move it a little.
        rounding = 1e-9 * found.s[0] + X.shape[1] * EPS * np.abs(self.mean_).max()
        face = max(face, distances.max())
        self.face_threshold_ = _threshold("face_threshold", self.face_threshold, face + rounding)
        self.person_threshold_ = _threshold(
            "person_threshold", self.person_threshold, person + rounding
        )
        let_in = strangers <= self.person_threshold_
        self.false_acceptance_rate_ = float(let_in.mean()) if let_in.size else None
        self.n_components_ = self._n_features_out = p
        return self

    def transform(self, X: Any) -> Array:
        """The coordinates of images in face space."""
        return self._project(X)

    def inverse_transform(self, X: Any) -> Array:
        """The images at these coordinates."""
        return self._codes(X) @ self.components_ + self.mean_

    def face_distance(self, X: Any) -> Array:
        """Each image's distance from face space, that is, from its own reconstruction."""
        return self._measure(X)[0]

    def person_distance(self, X: Any) -> Array:
        """Each image's distance, within face space, from the nearest training face."""
        return self._measure(X)[1]

    def recognize(self, X: Any) -> Array:
        """For each image the person, "unknown" or "not a face", in an array of objects."""
        outcomes = self._outcomes(X)
        return np.array([*self.classes_.tolist(), NOT_A_FACE, UNKNOWN], dtype=object)[outcomes]

    def predict(self, X: Any) -> Array:
        """For each image the person, `unknown_label_` or `not_a_face_label_`."""
        outcomes = self._outcomes(X)
        labels = [*self.classes_.tolist(), self.not_a_face_label_, self.unknown_label_]
        return np.array(labels, dtype=object if self.classes_.dtype == object else None)[outcomes]

    def _measure(self, X: Any) -> tuple[Array, Array, Array]:
        off_space, Y = face_space_distances(self._new_data(X), self.mean_, self.components_)
        gaps, match = nearest(self._gallery, Y)
        return off_space, gaps[:, 0], self._people[match[:, 0]]

    def _outcomes(self, X: Any) -> Array:
        """A position in `classes_`, or -1 for an unknown face, or -2 for no face."""
        off_space, gaps, outcomes = self._measure(X)
        outcomes[gaps > self.person_threshold_] = -1
        outcomes[off_space > self.face_threshold_] = -2
        return outcomes


def _threshold(name: str, given: float | str, automatic: float) -> float:
    if given == "auto":
        return float(automatic)
    return np.inf if given == np.inf else check_number(f'{name}, unless "auto",', given)


def _refusal_labels(people: Array) -> tuple[str | int, str | int]:
    if people.dtype.kind in "iufb":
        lowest = min(int(people[0]), 0)
        return lowest - 1, lowest - 2
    if taken := {UNKNOWN, NOT_A_FACE} & set(people.tolist()):
        raise ValueError(f"{min(taken)!r} is how Eigenfaces refuses an image. Rename that class.")
    return UNKNOWN, NOT_A_FACE
