import numpy as np
import pytest

from pca_lab import datasets
from pca_lab.datasets.arm import robot_angles, robot_joints
from pca_lab.datasets.skeleton import bones


def test_faces_are_the_credited_pixels():
    faces = datasets.faces()
    assert faces.images.shape == (400, 112, 92)
    assert round(faces.X.sum() * 255) == 464_220_078
    assert len(set(zip(faces.y, faces.shot, strict=True))) == 400


def test_shapes():
    assert datasets.digits().X.shape == (5000, 784)
    assert datasets.wine().X.shape == (178, len(datasets.wine().features))
    assert np.bincount(datasets.iris().y).tolist() == [50, 50, 50]
    assert datasets.photo("chelsea").shape == (300, 451, 3)
    assert datasets.sounds().S.shape == (7 * 16_000, 3)
    assert (datasets.cities().region == "Europe").sum() == 20
    assert [len(strokes) for strokes in datasets.letters().values()] == [5] * 20


def test_unknown_names_list_the_choices():
    with pytest.raises(ValueError, match="'camera' or 'chelsea'"):
        datasets.photo("cat")
    with pytest.raises(ValueError, match="recorded letters are abcdeg"):
        datasets.arm_writing("fox")


def test_the_rolls_flat_coordinates_keep_short_distances():
    roll = datasets.swiss_roll(2000)
    flat = np.hypot(roll.along - roll.along[0], roll.across - roll.across[0])
    near = flat < 2
    assert near.sum() > 3
    assert np.allclose(np.linalg.norm(roll.X - roll.X[0], axis=1)[near], flat[near], rtol=0.02)


def test_the_robot_reaches_its_targets():
    targets = datasets.arm_writing().pen + [0, 0.1]
    assert np.allclose(robot_joints(robot_angles(targets))[:, -1], targets)


def test_bones_move_and_keep_their_lengths():
    motion = datasets.mocap()
    first, later = (bones(motion.hierarchy, motion.X[frame]) for frame in (0, 400))
    assert not np.allclose(first, later)
    assert np.allclose(*(np.linalg.norm(b[:, 1] - b[:, 0], axis=1) for b in (first, later)))
