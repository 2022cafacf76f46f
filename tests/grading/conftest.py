from contextlib import nullcontext

import pytest

from pca_classroom.grading import run
from pca_classroom.judge import Graders
from tests.grading.support import SANDBOX, Course


@pytest.fixture(scope="session")
def warm_graders():
    with Graders(sandbox=SANDBOX) as graders:
        yield graders


@pytest.fixture
def course(tmp_path, monkeypatch, warm_graders):
    """The real engine, kept warm from one test to the next."""

    monkeypatch.setattr(run, "Graders", lambda sandbox: nullcontext(warm_graders))
    return Course(tmp_path)
