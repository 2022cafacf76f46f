"""Several markers, each with a file."""

import json

import pytest

from pca_classroom.errors import UserError
from pca_classroom.marking.desk import open_desk
from pca_classroom.marking.shares import Returned, merge, read_share, split
from tests.marking.support import give, graded


def share_out(course, *markers, **options):
    with open_desk(course.out, course.master) as desk:
        return list(split(desk, markers, **options))


def send_back(path, typed, marker=None, at="2027-02-01T10:00:00Z"):
    """The file that docs/marking.md describes."""
    share = read_share(path)
    marks = [
        {key: answer[key] for key in ("submission", "answer", "seen")}
        | {"question": question["name"], "at": at, "mark": {"typed": typed, "comment": "Why."}}
        for question in share["class"]["questions"]
        for answer in question["answers"]
    ]
    marker = marker or share["marker"]
    returned = path.with_name(f"{marker}-{typed}.json")
    content = {"format": 1, "lesson": "mini", "marker": marker, "marks": marks}
    returned.write_text(json.dumps(content), encoding="utf-8")
    return returned


def take_in(course, path):
    with open_desk(course.out, course.master) as desk:
        return merge(desk, Returned.read(path))


def test_a_file_holds_its_share_and_no_secret(course):
    students = ["annika", "bobbie", "cyrus", "dinah"]
    graded(course, students)
    give(course, "dinah", [1, 2, 3])
    pages = [path.read_text(encoding="utf-8") for path in share_out(course, "Ana", "Ben")]
    assert [sum(one[::-1] in page for page in pages) for one in students] == [1, 1, 1, 0]
    seed = (course.out / "seed").read_text(encoding="ascii").strip()
    for secret in (*students, seed, "18671041"):
        assert not any(secret in page for page in pages)
    assert "annika" in share_out(course, "Ana", names=True)[0].read_text(encoding="utf-8")
    with pytest.raises(UserError, match="a name of their own"):
        share_out(course, "Ana", "ana")


def test_two_markers_through_the_command(course):
    graded(course)
    assert course.command("mark", "mini", "--split", "Ana,Ben").returncode == 0
    files = [send_back(path, 2) for path in (course.results / "markers").glob("*.html")]
    done = course.command("mark", "--merge", *files)
    assert done.stdout.count("1 saved") == 2
    course.grade()
    assert course.marks() == {"ann": ("graded", "9"), "bob": ("graded", "9")}
    wrong = course.command("mark", "--merge", course.results / "markers/mini-Ana.html")
    assert "Download my marks" in wrong.stderr
    assert "has not been graded" in course.command("mark", "03_pca").stderr


def test_a_later_file_revises_and_an_earlier_one_does_not(course):
    (share,) = share_out(graded(course, ["ann"]), "Ana")
    first, later = send_back(share, 1), send_back(share, 2, at="2027-02-02T10:00:00Z")
    outcomes = [list(take_in(course, one).outcomes) for one in (first, later, first, later)]
    assert outcomes == [["saved"], ["saved"], ["known"], ["known"]]
    course.grade()
    assert course.marks() == {"ann": ("graded", "9")}


def test_nothing_is_settled_silently(course):
    (share,) = share_out(graded(course), "Ana")
    assert take_in(course, send_back(share, 12)).outcomes == {"refused": 2}
    course.hand_in("bob", why="Something quite new.")
    course.grade()
    assert take_in(course, send_back(share, 1)).outcomes == {"saved": 1, "outdated": 1}
    bens = send_back(share, 3, "Ben")
    assert sorted(take_in(course, bens).remarks) == [
        "ann, why: Ben gave 3, and Ana gave 1.",
        "bob, why: Ben gave 3, but the answer has changed since.",
    ]
    course.grade()
    assert {status for status, _ in course.marks().values()} == {"needs_marking"}
    give(course, "ann", [1, 3])
    assert take_in(course, bens).outcomes == {"known": 2}
    course.grade()
    assert course.marks()["ann"] == ("graded", "9")
