"""Sphinx settings. `make site` builds a copy of this folder, with the notebooks beside it."""

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

project = html_title = "pca-lab"
author = "the pca-lab contributors"
copyright = "2027. Lessons under CC BY 4.0, code under MIT"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
autodoc_default_options = {"inherited-members": True}
autodoc_typehints = "none"
default_role = "code"
napoleon_use_ivar = True

html_theme = "sphinx_book_theme"
html_theme_options = {"use_fullscreen_button": False, "navbar_persistent": []}
html_use_index = False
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


def only_our_members(app: Sphinx, what: str, name: str, member: object, *_: object) -> bool | None:
    """Leave out the methods that scikit-learn adds, whose docstrings link into its own site."""
    return True if str(getattr(member, "__module__", "")).startswith("sklearn") else None


def keep_mathematics(*details: Any) -> None:
    """Stop reST from reading a norm such as |X|, or a name such as mean_, as markup."""
    lines = details[-1]
    for i, line in enumerate(lines):
        if not line.startswith(">>>"):
            pieces = line.split("`")
            pieces[::2] = [re.sub(r"(\||(?<=[a-z])_\b)", r"\\\1", text) for text in pieces[::2]]
            lines[i] = "`".join(pieces)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", restore_alt_text)
    app.connect("autodoc-skip-member", only_our_members)
    app.connect("autodoc-process-docstring", keep_mathematics, priority=900)
