import re
from pathlib import Path

import numpy as np

from pca_lab.checks.run import verdict

GUIDE = Path(__file__).parents[2] / "docs/writing-a-lesson.md"


def test_the_guides_example_task_works():
    names = {}
    exec(re.search(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.S)[1], names)
    [task] = names["TASKS"]
    assert verdict(task, lambda X: np.trace(np.cov(X.T, bias=True)), 0) is None
    assert verdict(task, lambda X: np.trace(np.cov(X.T)), 0).mistake == "divides-by-n-1"
    assert verdict(task, lambda X: np.var(X), 0).mistake == "one-mean"
