"""Reduce what a student's notebook displays to text and pictures, which cannot run in a browser."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode, from_dict

_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


def make_inert(notebook: NotebookNode) -> None:
    """Drop HTML, JavaScript, SVG and widgets, in place."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for name, data in cell.get("attachments", {}).items():
            cell.attachments[name] = from_dict(_images(data))
        for output in cell.get("outputs", []):
            if "data" in output:
                images, alt = _images(output.data), alt_text(output)
                output.data = from_dict({"text/plain": output.data.get("text/plain", ""), **images})
                output.metadata = from_dict({kind: {"alt": alt} for kind in images if alt})


def picture(data: Mapping[str, object]) -> str | None:
    """The `data:` address of the picture in an output's or an attachment's data."""
    return next((f"data:{kind};base64,{code}" for kind, code in _images(data).items()), None)


def attached_pictures(cell: NotebookNode) -> list[str]:
    return [address for data in cell.get("attachments", {}).values() if (address := picture(data))]


def alt_text(output: NotebookNode) -> str:
    places = [*(output.metadata.get(kind) for kind in _IMAGE_TYPES), output.metadata]
    return next((str(p["alt"]) for p in places if isinstance(p, dict) and "alt" in p), "")


def _images(data: Mapping[str, object]) -> dict[str, str]:
    return {
        kind: code
        for kind in _IMAGE_TYPES
        if isinstance(code := data.get(kind), str) and _BASE64.fullmatch(code)
    }
