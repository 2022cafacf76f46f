"""From the bytes of one notebook to its marks.

Three kinds of process take part. The grader (`pool`) hands notebooks to judges (`marking`), which
hold the tests and the seed. Each judge runs the student's cells in a confined process (`student`)
and asks it for values over a `wire` that carries only data.
"""

from pca_lab.grading.engine.confine import obstacle
from pca_lab.grading.engine.limits import Limits
from pca_lab.grading.engine.pool import Graders, insist_on, mark_all

__all__ = ["Graders", "Limits", "insist_on", "mark_all", "obstacle"]
