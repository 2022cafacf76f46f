"""Run lectures and store their outputs: `python tools/run_lectures.py lectures/*.ipynb`."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

WIDGET = "application/vnd.jupyter.widget-view+json"


def run_lecture(path: Path) -> None:
    """Execute a lecture in place, keeping each slider's picture and not its widget."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
    ).execute()
    # A stored widget has no kernel behind it, so JupyterLab would show an error in its place.
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        run_lecture(Path(argument))
