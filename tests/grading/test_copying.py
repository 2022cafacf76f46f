"""Copies are named, and the many who write the same short answer are not."""

import random
import re
import tracemalloc

import pytest

from benchmarks import copying
from pca_classroom.copying.forms import form_of
from pca_classroom.copying.matches import Work, find_matches
from pca_classroom.notebooks.masters import find_master
from tests.judge.support import Handin

OWN_WAYS = {
    "center": ["return X - X.mean(axis=0)", "return X - np.mean(X, 0)"],
    "covariance": ["return np.cov(X.T, bias=True)", "Z = center(X); return Z.T @ Z / len(Z)"],
    "pca_scores": ["return center(X) @ axes.T", "return (axes @ center(X).T).T"],
}
ODD = """def power_iteration(C):
    guess = np.linspace(1, 2, len(C)) ** 1.5 + np.sin(np.arange(len(C)))
    scale = C / np.abs(C).max()
    for step in range(400):
        bigger = np.einsum("ij,j->i", scale, guess)
        guess = bigger / np.sqrt(sum(entry * entry for entry in bigger))
    return float(np.einsum("i,ij,j", guess, C, guess)), guess"""
ESSAY = (
    "The sensor's numbers are now huge, so it drowns the other three. My colleague has mistaken \
a unit for a fact about arms, and I would rescale it before saying anything."
)


def test_a_form_ignores_names_comments_and_layout():
    disguised = ODD.replace("guess", "g").replace("scale", "M").replace(":\n", ":  # mine\n\n")
    disguised = disguised.replace("    return", '    print("done")\n    return')
    assert form_of(disguised, "power_iteration") == form_of(ODD, "power_iteration")
    assert form_of(ODD.replace("400", "300"), "power_iteration") != form_of(ODD, "power_iteration")


def test_a_form_ignores_order_temporaries_and_idle_code():
    plain = "def f(X):\n n = len(X)\n s = 0\n for x in X:\n  s += x\n return s / n"
    disguised = (
        "def f(rows):\n total = 0\n unused = 3\n for row in rows:\n  total = total + row\n"
        " mean = total / len(rows)\n return mean"
    )
    assert form_of(disguised, "f") == form_of(plain, "f")
    for old, new in [("+=", "-="), ("in X", "in X[1:]"), ("s / n", "n / s"), ("s = 0", "s = 1")]:
        assert form_of(plain.replace(old, new), "f") != form_of(plain, "f")


@pytest.mark.parametrize(
    "code",
    [
        "def f(x):\n" + " x = x + x\n" * 2000 + " return x",
        "def f(x, *r, k=1):\n try:\n  with x as y:\n   a, *b = y\n except E:\n  raise\n return b",
        "f = lambda x: {**x, 1: [y for y in x if y], 2: f'{x!r:>3}'}",
        "class f:\n pass",
    ],
    ids=["long", "blocks", "lambda", "class"],
)
def test_any_code_has_a_form_or_none(code):
    assert (form_of(code, "f") is None) == code.startswith("class")


def test_the_model_written_class():
    master = find_master("03_pca")
    works = copying.written_class(master)
    pairs = [("31", "4"), ("33", "9"), ("34", "21"), ("37", "6"), ("38", "23")]
    true = {frozenset([copy, str(one["of"])]) for copy, one in copying.CLASS["copies"].items()}
    assert set(map(frozenset, pairs)) <= copying.named(master, list(works.values())) <= true


def test_a_large_class_that_copied_one_source_is_not_held_as_pairs():
    lesson, text = find_master("03_pca").lesson, {"units_written": ESSAY}
    works = [Work(str(number), text) for number in range(600)]
    works[3], works[500] = (Work(name, {"units_written": ODD}) for name in "ab")
    tracemalloc.start()
    matches = find_matches(lesson, works, [Work("solutions", text)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    pairs = [(one.work.owner, one.other.owner) for one in matches]
    assert len(pairs) == 599 and [pair for pair in pairs if pair[1] != "solutions"] == [("a", "b")]
    assert peak < 15 * 2**20


@pytest.fixture
def graded(course):
    course.master, course.results = find_master("03_pca"), course.out / "03_pca"
    rng = random.Random(0)

    def honest(number):
        handin = Handin(course.master, solved=False)
        for name, ways in OWN_WAYS.items():
            stub = handin[f"{name}_answer"]["source"]
            handin.write(f"{name}_answer", re.sub(r"raise .*", rng.choice(ways), stub))
        return handin.write("units_written", f"The variance grew by {number}. I would standardise.")

    work = {f"honest{number}": honest(number) for number in range(6)}
    work["coder1"] = honest(7).write("power_iteration_answer", ODD)
    work["coder2"] = honest(8).write("power_iteration_answer", ODD.replace("guess", "v"))
    work["writer1"] = honest(9).write("units_written", ESSAY)
    work["writer2"] = honest(9).write("units_written", f"I think:\n\n{ESSAY.upper()} <b>")
    for student, handin in work.items():
        (course.handins / f"{student}.ipynb").write_bytes(handin.bytes())
    (course.handins / "public.ipynb").write_bytes(course.master.path.read_bytes())
    course.grade()
    return course


def test_copies_are_named_to_the_instructor_alone(graded):
    pairs = [(row["student"], row["other"]) for row in graded.rows("similar.csv")]
    assert pairs == [
        ("coder1", "coder2"),
        ("coder2", "coder1"),
        ("public", "solutions"),
        ("writer1", "writer2"),
        ("writer2", "writer1"),
    ]
    assert len(graded.grade().alike) == 3
    report = (graded.results / "report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("guess = bigger", "v = bigger", "ANYTHING. &lt; b&gt;"))
    assert "coder2" not in graded.page("coder1")
    [public] = [row for row in graded.rows() if row["student"] == "public"]
    assert public["auto_score"] == public["auto_max"]
