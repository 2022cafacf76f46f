"""Showing a figure in a notebook, with alt text, and redrawing it from sliders."""

import base64
import html
import io
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageOps

# Photographs and dense clouds are several times smaller as JPEG, which keeps notebooks light.
LARGEST_PNG = 60_000
MARGIN = 8


def show(figure: Figure, alt: str) -> None:
    """Display `figure`. `alt` tells a reader who can't see it what it shows."""
    _publish(*encode(figure, trim=True), alt, {})


def slider(
    draw: Callable[..., Figure],
    alt: str,
    *,
    start: Mapping[str, Any] | None = None,
    **controls: Iterable[Any],
) -> None:
    """Display `draw(**settings)` under one slider a keyword, each running over the given values.

    A slider begins at its value in `start`, or else in the middle. A reader with no kernel sees
    that first picture.

    >>> slider(lambda p: gallery(faces[:p]), "The first p faces", p=range(1, 9), start={"p": 4})
    """
    import ipywidgets

    sliders = {}
    for name, given in controls.items():
        values = list(given)
        sliders[name] = ipywidgets.SelectionSlider(
            options=[(v if isinstance(v, str) else f"{v:g}", v) for v in values],
            value=(start or {}).get(name, values[len(values) // 2]),
            description=name.replace("_", " "),
            continuous_update=False,
            style={"description_width": "7em"},
            layout={"width": "30em", "max_width": "95%"},
        )
    picture = ipywidgets.HTML()

    def redraw(_: object = None) -> tuple[str, str]:
        mime, data = encode(draw(**{name: one.value for name, one in sliders.items()}))
        source = f"data:{mime};base64,{data}"
        picture.value = f'<img style="max-width:100%" alt="{html.escape(alt)}" src="{source}">'
        return mime, data

    for one in sliders.values():
        one.observe(redraw, names="value")
    box = ipywidgets.VBox([*sliders.values(), picture])
    _publish(*redraw(), alt, box._repr_mimebundle_())


def encode(figure: Figure, trim: bool = False) -> tuple[str, str]:
    """The figure's MIME type and its image in base64. `trim` evens out its white margins."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert("RGB")
    if trim:
        image = ImageOps.expand(image.crop(ImageOps.invert(image).getbbox()), MARGIN, "white")
    image.save(png := io.BytesIO(), "PNG")
    mime, file = "image/png", png
    if png.tell() > LARGEST_PNG:
        image.save(jpeg := io.BytesIO(), "JPEG", quality=85, subsampling=0, optimize=True)
        if jpeg.tell() < png.tell():
            mime, file = "image/jpeg", jpeg
    return mime, base64.b64encode(file.getvalue()).decode()


def _publish(mime: str, data: str, alt: str, widget: dict[str, Any]) -> None:
    display({**widget, mime: data, "text/plain": alt}, metadata={mime: {"alt": alt}}, raw=True)
