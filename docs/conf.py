"""Sphinx settings. `make site` builds a copy of this folder, with the notebooks beside it."""

import base64
import hashlib
import json
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

project = html_title = "pca-lab"
author = "the pca-lab contributors"
copyright = "2027. Lessons under CC BY 4.0, code under MIT"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
autodoc_typehints = "none"
default_role = "code"
napoleon_use_ivar = True

html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": True, "use_fullscreen_button": False}
html_static_path = ["_static"]
html_css_files = ["course.css"]
mathjax_path = "tex-svg-full.js"
# The menu's accessibility options would fetch more scripts.
mathjax3_config = {"options": {"enableMenu": False}}


def restore_alt_text(app: Sphinx, doctree: nodes.document) -> None:
    """Give each figure its output's alt text. myst-nb knows it only by the hash of its bytes."""
    source = Path(app.env.doc2path(app.env.docname))
    if source.suffix != ".ipynb":
        return
    alt_text = {
        hashlib.sha256(base64.b64decode("".join(output["data"][mime]))).hexdigest(): about["alt"]
        for cell in json.loads(source.read_bytes())["cells"]
        for output in cell.get("outputs", [])
        for mime, about in output.get("metadata", {}).items()
        if mime.startswith("image/")
    }
    for image in doctree.findall(nodes.image):
        if text := alt_text.get(Path(image["uri"]).stem):
            image["alt"] = text


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", restore_alt_text)
