"""The simulated manifolds have the shape that the lessons say they have."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from pca_lab import datasets
from pca_lab.datasets import globe
from pca_lab.datasets.rendered import render_faces
from pca_lab.methods.isomap import isomap
from pca_lab.methods.measures import factor_r2
from pca_lab.methods.neighbors import nearest_others


@pytest.mark.parametrize("load", [datasets.swiss_roll, datasets.s_curve, datasets.scroll])
def test_sheets_are_bent_without_stretching(load):
    sheet = load()
    flat = np.column_stack([sheet.along, sheet.across])
    distances, nearest = nearest_others(sheet.X, 1)
    on_sheet = np.linalg.norm(flat - flat[nearest[:, 0]], axis=1)
    np.testing.assert_allclose(distances[:, 0], on_sheet, rtol=0.01)


def test_scroll_starts_at_top_left_and_is_partly_inked():
    scroll = datasets.scroll()
    assert (scroll.across - scroll.along).argmax() == 0
    assert scroll.ink.shape == (len(scroll.X),)
    assert 0.2 < scroll.ink.mean() < 0.5


def test_posed_faces_are_seeded_images_of_their_angles():
    faces = datasets.posed_faces(60, seed=1)
    assert faces.images.shape == (60, 48, 48)
    assert faces.X.min() == 0 and 0.9 < faces.X.max() <= 1
    np.testing.assert_allclose(np.abs(faces.y).max(axis=0), [45, 20, 50], rtol=0.1)
    np.testing.assert_allclose(render_faces(*faces.y[7])[0], faces.X[7], atol=1e-5)
    np.testing.assert_array_equal(datasets.posed_faces(60, seed=1).X, faces.X)
    assert not np.array_equal(datasets.posed_faces(60, seed=2).y, faces.y)


def test_opposite_yaw_and_light_give_the_mirror_image():
    one, other = render_faces([30, -30], 10, [20, -20]).reshape(2, 48, 48)
    np.testing.assert_allclose(one, other[:, ::-1], atol=1e-4)


def test_positive_angles_go_right_and_up():
    turned, tipped, lit = render_faces([30, 0, 0], [0, 20, 0], [0, 0, 40]).reshape(3, 48, 48)
    level = render_faces(0).reshape(48, 48)
    mouth = 28 + level[28:40, 24].argmin()
    assert 12 + turned[mouth, 12:40].argmin() > 28
    assert 24 + tipped[24:40, 24].argmin() < mouth - 4
    assert lit[:, 24:].sum() > 1.5 * lit[:, :24].sum()


def test_three_isomap_coordinates_explain_each_angle():
    faces = datasets.posed_faces()
    assert factor_r2(isomap(faces.X, 8, 3), faces.y).min() > 0.96


def test_great_circles_between_known_places():
    D = globe.great_circles(np.array([0, 0, 0, 90]), np.array([0, 60, 180, 25]))
    degrees = [[0, 60, 180, 90], [60, 0, 120, 90], [180, 120, 0, 90], [90, 90, 90, 0]]
    np.testing.assert_allclose(D, globe.RADIUS * np.radians(degrees))


def test_from_above_has_east_to_the_right_and_north_up():
    latitude, longitude = np.array([50, 50, 51]), np.array([10, 11, 10])
    here, east, north = places = globe.from_above(latitude, longitude)
    assert east[0] - here[0] > 70 and north[1] - here[1] > 110
    np.testing.assert_allclose(
        cdist(places, places), globe.great_circles(latitude, longitude), rtol=1e-3
    )
