import base64
import io

import ipywidgets
import numpy as np
import pytest
from PIL import Image

from pca_lab import datasets, plots
from pca_lab.plots import display


@pytest.fixture
def shown(monkeypatch):
    calls = []
    monkeypatch.setattr(
        display, "display", lambda data, metadata, raw: calls.append((data, metadata))
    )
    return calls


def line(slope):
    return plots.curves([0, 1], {"": [0, slope]}, xlabel="x", ylabel="y")


def test_show_stores_a_picture_with_its_alt_text(shown):
    plots.show(line(1), "A rising line")
    [(data, metadata)] = shown
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).size == pytest.approx(
        (560, 360), abs=20
    )
    assert metadata == {"image/png": {"alt": "A rising line"}}


def test_photographs_are_stored_as_jpeg(shown):
    plots.show(plots.gallery(datasets.faces().images[:16]), "Faces")
    assert "image/jpeg" in shown[0][0]


def test_a_slider_has_a_still_picture_and_redraws(shown, monkeypatch):
    boxes, box = [], ipywidgets.VBox
    monkeypatch.setattr(ipywidgets, "VBox", lambda parts: boxes.append(parts) or box(parts))
    plots.slider(line, 'A "line" <b>', slope=[1, 2, 3], start={"slope": 3})
    control, picture = boxes[0]
    assert control.value == 3 and shown[0][0]["image/png"] in picture.value
    assert "&quot;line&quot; &lt;b&gt;" in picture.value
    control.value = 1
    assert shown[0][0]["image/png"] not in picture.value


def test_signed_pictures_put_zero_in_mid_grey():
    figure = plots.gallery([[0, 0, 0, 0], [-2, 0, 1, 2]], (2, 2), scale="signed")
    sheet = np.asarray(figure.axes[0].images[0].get_array())
    assert sheet[-2:, :2].tolist() == [[0.5, 0.5], [0.5, 0.5]]
    assert sheet[-2:, -2:].tolist() == [[0, 0.5], [0.75, 1]]
