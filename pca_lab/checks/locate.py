"""Asking `repairs` where a wrong function goes wrong, from the student's notebook.

Changed code may fill the memory, never end, or overwrite data. So it runs in another process, in
an empty folder. Whatever happens there, the worst result is that no place is named.
"""

import inspect
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pca_lab.checks.calls import right_answer
from pca_lab.checks.task import Task

PATIENCE = 10  # seconds. The search ends itself after one of its own, but the machine may be busy.


def locate(task: Task, answer: Any, replaced: Sequence[str], seed: int) -> str | None:
    """A sentence that points at the slip, if there is just one and it is found in time."""
    if task.draw is None or not inspect.isfunction(answer) or "NBGRADER_EXECUTION" in os.environ:
        return None
    import cloudpickle  # here, so that a right answer never waits for it

    settings = {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "OPENBLAS_NUM_THREADS": "1",
        "MPLBACKEND": "agg",
    }
    try:
        source, lent = inspect.getsourcelines(answer), {n: right_answer(n) for n in replaced}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            subprocess.run(
                [
                    sys.executable,
                    "-m",
                    "pca_lab.checks.repairs",
                    str(found := Path(folder, "slip")),
                ],
                input=cloudpickle.dumps((task, answer, source, lent, seed)),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | settings,
                timeout=PATIENCE,
            )
            return found.read_text(encoding="utf-8")
    except Exception:  # no source, a value that can't be sent, or nothing found
        return None
