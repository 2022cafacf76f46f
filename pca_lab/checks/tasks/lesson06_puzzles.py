"""The tasks of 06_eigenfaces that go beyond its lecture."""

import functools

import numpy as np
from numpy.random import Generator

from pca_lab.arrays import Array
from pca_lab.checks.inputs import cloud, direction, rotation, small_table
from pca_lab.checks.task import Mistake, Task
from pca_lab.reference.eigenfaces import face_space_distance, snapshot_axes

REFUSING = "Learning to refuse"
NO_CENTRING = "The mean face was not subtracted. Eigenfaces describe differences from it."


def _unmask(x: Array, visible: Array, mean: Array, axes: Array) -> Array:
    return mean + np.linalg.lstsq(axes.T[visible], (x - mean)[visible])[0] @ axes


def _masked(rng: Generator) -> list[tuple[Array, Array, Array, Array]]:
    cases = []
    for d, p, shown, scale in [(3, 1, 2, 1), (30, 4, 18, 1e-6), (12, 3, 9, 255), (6, 2, 6, 1)]:
        visible, axes = rng.permutation(d) < shown, rotation(rng, d)[:p]
        while np.linalg.svdvals(axes[:, visible])[-1] < 0.4:  # enough must show to fix the scores
            axes = rotation(rng, d)[:p]
        x = np.where(visible, 2 * direction(rng, d), 9)
        cases.append((scale * x, visible, scale * direction(rng, d), axes))
    return cases


def _shortfall(x: Array, target: Array, mean: Array, axes: Array) -> tuple[Array, float]:
    """The change of pixels that would give x the target's scores, and its length."""
    change = (target - axes @ (x - mean)) @ axes
    return change, float(np.linalg.norm(change))


def _share_of_the_way(x: Array, target: Array, mean: Array, axes: Array, limit: float) -> float:
    return 1 - limit / _shortfall(x, target, mean, axes)[1]


def _forge(x: Array, target: Array, mean: Array, axes: Array, limit: float) -> Array:
    share = max(0, _share_of_the_way(x, target, mean, axes, limit))
    return x + share * _shortfall(x, target, mean, axes)[0]


def _forgery_flaw(
    forged: Array, x: Array, target: Array, mean: Array, axes: Array, limit: float
) -> str | None:
    gap = _shortfall(x, target, mean, axes)[1]
    if _shortfall(forged, target, mean, axes)[1] > limit + 1e-4 * gap:
        return "The door refuses it: its scores are more than `limit` from the target."
    if np.linalg.norm(forged - x) > max(0, gap - limit) + 0.01 * max(gap, limit):
        return "It gets in, but a smaller change to the photograph would get in too."
    return None


def _doors(rng: Generator) -> list[tuple[Array, Array, Array, Array, float]]:
    """The limit is a share of the gap. In one case it is 0, and in one x is just within it."""
    cases = []
    sizes = [(3, 1, 0.3, 1), (20, 5, 0.87, 1e-6), (8, 3, 0, 1), (9, 4, 1.1, 1), (6, 4, 0.2, 255)]
    for d, p, share, scale in sizes:
        x, mean, axes = 2 * direction(rng, d), direction(rng, d), rotation(rng, d)[:p]
        step = 2 * direction(rng, p)
        target, limit = axes @ (x - mean) + step, round(share * float(np.linalg.norm(step)), 1)
        cases.append((scale * x, scale * target, scale * mean, axes, scale * limit))
    return cases


def projected(x: Array, mean: Array, axes: Array) -> Array:
    return mean + axes @ (x - mean) @ axes


def _is_along(step: Array, way: Array) -> bool:
    return bool(step @ way > (1 - 1e-6) * np.linalg.norm(step) * np.linalg.norm(way))


def _cross_fade(x: Array, target: Array, mean: Array, axes: Array, limit: float) -> Array:
    share = max(0, _share_of_the_way(x, target, mean, axes, limit))
    return x + share * (mean + target @ axes - x)


def _limits_each_score(
    out: Array, x: Array, target: Array, mean: Array, axes: Array, limit: float
) -> bool:
    before, after = (abs(target - axes @ (image - mean)) for image in (x, out))
    return any(
        np.allclose(after, left, atol=1e-6 * before.max())
        for left in (limit, before.clip(max=limit))
    )


def _rehearse(
    X: Array, people: Array, p: int, axes_omit: str = "person", mean_omits: str = "person"
) -> Array:
    distances = []
    for i, x in enumerate(X):
        without = {"person": X[people != people[i]], "photo": np.delete(X, i, 0), "nothing": X}
        without["others"] = X[people == people[i]]
        mean, axes = without[mean_omits].mean(axis=0), snapshot_axes(without[axes_omit], p)
        distances.append(face_space_distance(x, mean, axes))
    return np.array(distances)


def _staff(rng: Generator) -> list[tuple[Array, Array, int]]:
    """People with scattered numbers, in no order, and with unequal numbers of shots."""
    groups = [(small_table(rng, 4, 3), [2, 2], 1), (50 * cloud(rng, 9, 12), [4, 2, 1, 2], 3)]
    return [
        (X, rng.permutation(np.repeat(rng.choice(40, len(shots), replace=False) + 1, shots)), p)
        for X, shots, p in groups
    ]


def _leak(name: str, advice: str, axes_omit: str, mean_omits: str) -> Mistake:
    like = functools.partial(_rehearse, axes_omit=axes_omit, mean_omits=mean_omits)
    return Mistake(name, advice, like=like)


OTHER_SHOTS = (
    "The eigenfaces are still fitted to the same person's other shots, which no real newcomer "
    "has on file."
)

PUZZLES = (
    Task(
        name="unmask",
        section="Face space",
        claim=(
            "It should be a point of face space whose error, on the visible pixels alone, is "
            "perpendicular to every axis."
        ),
        solve=_unmask,
        draw=_masked,
        invariant=lambda face, x, visible, mean, axes: face / np.abs(mean).max(),
        tolerance=1e-3,
        mistakes=[
            Mistake(
                "mask-projected",
                "That is the ordinary reconstruction, which rebuilds the mask as well as it can. "
                "The hidden pixels must play no part.",
                like=lambda x, visible, mean, axes: projected(x, mean, axes),
            ),
            Mistake(
                "mask-projected",
                "Setting the hidden pixels to 0 only paints the mask black. They must play no "
                "part in the error.",
                like=lambda x, visible, mean, axes: projected(x * visible, mean, axes),
            ),
            Mistake(
                "dot-products",
                "Dot products give the best scores only for orthonormal axes, and yours are no "
                "longer so once they are cut down to the visible pixels. (Filling the gap with "
                "the mean face comes to the same.) There are p equations to solve.",
                like=lambda x, visible, mean, axes: mean + axes @ ((x - mean) * visible) @ axes,
            ),
            Mistake(
                "dot-products",
                "Cut down to the visible pixels, the axes are not only shorter. They are no "
                "longer perpendicular, so the p scores must be solved for together.",
                like=lambda x, visible, mean, axes: (
                    mean + axes @ ((x - mean) * visible) / (axes**2 @ visible) @ axes
                ),
            ),
            Mistake(
                "no-centring",
                NO_CENTRING,
                like=lambda x, visible, mean, axes: _unmask(x, visible, 0 * mean, axes) + mean,
            ),
            Mistake(
                "no-centring",
                NO_CENTRING,
                like=lambda x, visible, mean, axes: _unmask(x, visible, 0 * mean, axes),
            ),
            Mistake(
                "mask-inverted",
                "You fitted the hidden pixels. `visible` is `True` for those that can be seen.",
                like=lambda x, visible, mean, axes: _unmask(x, ~visible, mean, axes),
            ),
            Mistake(
                "dot-products",
                "Scaling the dot products up by the share that is hidden is only a rough guess. "
                "The cut-down axes are not perpendicular, so solve for the p scores together.",
                like=lambda x, visible, mean, axes: (
                    mean + axes @ ((x - mean) * visible) @ axes / visible.mean()
                ),
            ),
            Mistake(
                "mean-not-restored",
                "That is a difference face. Add the mean back at the end.",
                like=lambda x, visible, mean, axes: _unmask(x, visible, mean, axes) - mean,
            ),
            Mistake(
                "pasted-back",
                "The hidden part is right, but you pasted the visible pixels over the rest. Give "
                "the point of face space itself.",
                like=lambda x, visible, *space: np.where(visible, x, _unmask(x, visible, *space)),
            ),
            Mistake(
                "scores-for-points",
                "Those are the right scores. Go on, and make the face from them.",
                like=lambda x, visible, mean, axes: axes @ (_unmask(x, visible, mean, axes) - mean),
            ),
            Mistake(
                "dot-products",
                "The mean face was not subtracted. And dot products can't give the scores, since "
                "the cut-down axes are no longer orthonormal: there are p equations to solve.",
                like=lambda x, visible, mean, axes: mean + axes @ (x * visible) @ axes,
            ),
            Mistake(
                "visible-only",
                "The scores are right, but you rebuilt only the visible pixels. Use the whole "
                "mean and the whole axes for that.",
                like=lambda x, visible, *space: _unmask(x, visible, *space)[visible],
            ),
            Mistake(
                "visible-first",
                "It is right only when the visible pixels come first. They may be anywhere.",
                right_on=lambda *face: tuple(a[..., np.argsort(~face[1])] for a in face),
            ),
        ],
    ),
    Task(
        name="forged_photo",
        section=REFUSING,
        claim="It should be the image nearest to x whose scores are within `limit` of the target.",
        solve=_forge,
        draw=_doors,
        judge=_forgery_flaw,
        mistakes=[
            Mistake(
                "goes-too-far",
                "That goes all the way to the target's scores. It is enough to get within "
                "`limit` of them.",
                like=lambda x, target, mean, axes, limit: _forge(x, target, mean, axes, 0),
            ),
            Mistake(
                "detail-lost",
                "That lies in face space, so you have wiped out the part of x that the "
                "eigenfaces can't rebuild. The scores don't depend on it: leave it alone.",
                when=lambda out, x, target, mean, axes, limit: (
                    face_space_distance(out, mean, axes) < 1e-5 * np.linalg.norm(x)
                ),
            ),
            Mistake(
                "cross-fade",
                "A cross-fade gets in, but it also fades the part of x that lies outside face "
                "space, which does nothing for the scores.",
                like=_cross_fade,
            ),
            Mistake(
                "already-in",
                "It goes wrong only for a photograph that is within the limit already. That one "
                "needs no change.",
                when=lambda out, x, target, mean, axes, limit: (
                    _share_of_the_way(x, target, mean, axes, limit) < 0
                ),
            ),
            Mistake(
                "wrong-share",
                "That moves the scores by `limit`. It is the distance still left to go that "
                "should be `limit`.",
                when=lambda out, x, target, mean, axes, limit: (
                    abs(np.linalg.norm(out - x) - limit) < 1e-5 * np.linalg.norm(x)
                    or _share_of_the_way(x, target, mean, axes, limit) < 0
                ),
            ),
            Mistake(
                "no-centring",
                "The scores of x were taken without subtracting the mean face.",
                like=lambda x, target, mean, axes, limit: _forge(x, target, 0 * mean, axes, limit),
            ),
            Mistake(
                "wrong-way",
                "That moves the scores away from the target. Is a subtraction the wrong way round?",
                like=lambda x, *door: 2 * x - _forge(x, *door),
            ),
            Mistake(
                "wrong-step",
                "The step is along the right line, but its length is off. Scale the direction to "
                "length 1, and then go the gap less `limit`.",
                when=lambda out, x, target, mean, axes, limit: _is_along(
                    out - x, _shortfall(x, target, mean, axes)[0]
                ),
            ),
            Mistake(
                "change-for-photo",
                "That is the change. Add it to the photograph.",
                like=lambda x, *door: _forge(x, *door) - x,
            ),
            Mistake(
                "mean-twice",
                "You added the mean face to a photograph that has it already. A change of scores "
                "turns into pixels with no mean.",
                when=lambda out, x, target, mean, axes, limit: (
                    face_space_distance(out - x, mean, axes) < 1e-5 * np.linalg.norm(x)
                ),
            ),
            Mistake(
                "score-by-score",
                "You applied `limit` to each score separately. It is one distance, between the "
                "two whole vectors of scores, so head straight for the target.",
                when=_limits_each_score,
            ),
        ],
    ),
    Task(
        name="rehearsal_distances",
        section=REFUSING,
        claim=(
            "Entry i should be image i's distance from a face space that owes nothing to any "
            "image of that person."
        ),
        solve=lambda X, people, p: _rehearse(X, people, p),
        draw=_staff,
        mistakes=[
            _leak(
                "both-leaks",
                "That gives what the colleague's code gives. List all that a real newcomer would "
                "have had no part in, and see where each comes from.",
                axes_omit="photo",
                mean_omits="nothing",
            ),
            _leak("other-shots", f"One leak is left. {OTHER_SHOTS}", "photo", "photo"),
            _leak("other-shots", f"One leak is left. {OTHER_SHOTS}", "photo", "person"),
            _leak(
                "mean-leaks",
                "One leak is left. The eigenfaces have never seen the person, but face space is "
                "more than its axes: where does it pass through?",
                axes_omit="person",
                mean_omits="nothing",
            ),
            _leak(
                "nothing-held-out",
                "Those are distances from a face space that was fitted to every image.",
                axes_omit="nothing",
                mean_omits="nothing",
            ),
            _leak(
                "mean-leaks",
                "One leak is left. The mean face leaves out this photograph, but not the same "
                "person's other shots.",
                "person",
                "photo",
            ),
            _leak(
                "axes-leak",
                "The mean is honest now, but the eigenfaces are fitted to every image.",
                "nothing",
                "person",
            ),
            Mistake(
                "one-mean",
                "Your mean face is one number. Each pixel has its own mean: which `axis`?",
                like=lambda X, people, p: [
                    face_space_distance(
                        x, 0 * x + X[people != who].mean(), snapshot_axes(X[people != who], p)
                    )
                    for x, who in zip(X, people, strict=True)
                ],
            ),
            _leak(
                "own-mean",
                "The mean face is made from the newcomer's own shots. It should be made from "
                "everybody else's.",
                "person",
                "others",
            ),
            Mistake(
                "wrong-order",
                "The distances are right, but not in the order of the rows. The people don't "
                "come sorted, so put each distance in its image's place.",
                when=lambda out, *staff: np.allclose(np.sort(out), np.sort(_rehearse(*staff))),
            ),
        ],
    ),
)
