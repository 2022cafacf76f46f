"""Hard cases for a face recogniser."""

import numpy as np
import pytest

from pca_lab import datasets


def test_scraps_have_the_size_and_range_of_faces():
    scraps = datasets.photo_scraps()
    assert scraps.images.shape == (100, *datasets.faces().shape)
    assert np.bincount(scraps.y).tolist() == [50, 50]
    assert 0 <= scraps.X.min() < scraps.X.max() <= 1


def test_side_light_takes_a_strength_for_each_face_and_leaves_its_input():
    grey = np.full((3, 112 * 92), 0.6)
    edges = datasets.side_light(grey, [0, 0.5, -1])[:, [0, -1]]
    assert edges == pytest.approx(np.array([[0.6, 0.6], [0.3, 0.9], [1, 0]]))
    assert (grey == 0.6).all()
    assert datasets.side_light(grey[0], 0.5).shape == grey[0].shape
