"""Model-written right and wrong answers for 02_projections."""

import numpy as np
from scipy.linalg import null_space, orth, qr

from tests.checks.samples import equivalent, right, wrong

POINTS = np.array([[3, 4], [-6, -8], [1.5, 2], [-9, -12]])
right("scores_by_hand")(lambda: POINTS @ [0.6, 0.8])
wrong("scores_by_hand", "not-unit-length")(lambda: POINTS @ [3, 4])
wrong("scores_by_hand", "copies-for-scores")(lambda: POINTS[:, 0] / 3)
wrong("scores_by_hand", "lost-sign")(lambda: np.hypot(*POINTS.T))
wrong("scores_by_hand", "wrong-sign")(lambda: POINTS @ [-0.6, -0.8])

right("pixels_by_hand")(lambda: 21 * np.array([0.286, 0.429, 0.857]))
wrong("pixels_by_hand", "not-unit-length")(lambda: 21 * np.array([2, 3, 6]))
wrong("pixels_by_hand", "sum-for-length")(lambda: [3.82, 5.73, 11.45])
wrong("pixels_by_hand", "unrecognised")(lambda: [7, 7, 7])


def unit(a):
    return a / np.linalg.norm(a)


def feet(X, a):
    return np.array([(x @ unit(a)) * unit(a) for x in X])


line = "project_onto_line"
right(line)(feet)
right(line)(lambda X, a: X @ np.outer(a, a) / (np.sum(a**2) + 1e-12))
right(line)(lambda X, a: np.linalg.lstsq(a[:, None], X.T)[0].T * a)
wrong(line, "not-unit-length")(lambda X, a: (X @ a)[:, None] * a)
wrong(line, "normalised-once")(lambda X, a: (X @ unit(a))[:, None] * a)
wrong(line, "scores-for-points")(lambda X, a: X @ unit(a))
wrong(line, "residual")(lambda X, a: X - feet(X, a))
wrong(line, "elementwise-product")(lambda X, a: X * unit(a) * unit(a))
wrong(line, "missing-outer-product")(lambda X, a: (X @ unit(a)) * unit(a))
wrong(line, "transposed")(lambda X, a: np.outer(unit(a), X @ unit(a)))


def least_squares_error(X, a):
    return np.linalg.lstsq(a[:, None], X.T)[1].sum()


error = "projection_error"
right(error)(least_squares_error)
right(error)(lambda X, a: np.sum(X**2) - np.sum((X @ unit(a)) ** 2))
right(error)(lambda X, a: np.linalg.norm(X @ null_space([a])) ** 2)
wrong(error, "not-unit-length")(lambda X, a: sum(np.sum((x - (x @ a) * a) ** 2) for x in X))
wrong(error, "not-unit-length")(lambda X, a: sum(x @ x - (x @ a) ** 2 for x in X))
wrong(error, "missing-square")(lambda X, a: sum(map(np.linalg.norm, X - feet(X, a))))
wrong(error, "missing-square")(lambda X, a: np.linalg.norm(X - feet(X, a)))
wrong(error, "sum-before-square")(lambda X, a: (feet(X, a) - X).sum() ** 2)
wrong(error, "kept-for-lost")(lambda X, a: np.sum((X @ unit(a)) ** 2))
wrong(error, "mean-for-sum")(lambda X, a: np.mean((X - feet(X, a)) ** 2))
wrong(error, "mean-for-sum")(lambda X, a: least_squares_error(X, a) / len(X))
wrong(error, "not-summed")(lambda X, a: [r @ r for r in X - feet(X, a)])


def errors(X, candidates):
    return [least_squares_error(X, a) for a in candidates]


best = "best_direction"
right(best)(lambda X, C: errors(X, C).index(min(errors(X, C))))
right(best)(lambda X, C: np.argmax(((X @ C.T) ** 2).sum(0) / (C**2).sum(1)))
right(best)(lambda X, C: min(range(len(C)), key=lambda i: np.linalg.norm(X - feet(X, C[i]))))
wrong(best, "largest-for-smallest")(lambda X, C: np.argmax(errors(X, C)))
wrong(best, "values-for-indices")(lambda X, C: min(errors(X, C)))
wrong(best, "values-for-indices")(lambda X, C: min(C, key=lambda a: least_squares_error(X, a)))
wrong(best, "not-unit-length")(lambda X, C: np.argmax([np.linalg.norm(X @ a) for a in C]))
wrong(best, "missing-square")(lambda X, C: np.argmax([sum(X @ unit(a)) for a in C]))
wrong(best, "off-by-one")(lambda X, C: np.argmin(errors(X, C)) + 1)

hide = "hiding_direction"
right(hide)(lambda u, v: [v[1] - u[1], u[0] - v[0]])
right(hide)(lambda u, v: null_space([u - v])[:, 0])
right(hide)(lambda u, v: np.array([[0, -100], [100, 0]]) @ unit(v - u))
wrong(hide, "zero-vector")(lambda u, v: [0, 0])
wrong(hide, "along-the-difference")(lambda u, v: unit(v - u))
wrong(hide, "orthogonal-to-a-point")(lambda u, v: [u[1], -u[0]])
wrong(hide, "half-turned")(lambda u, v: (u - v)[::-1])
wrong(hide, "half-turned")(lambda u, v: [u[0] - v[0], v[1] - u[1]])
wrong(hide, "not-finite")(lambda u, v: [1, (v[0] - u[0]) / (u[1] - v[1])])
wrong(hide, "ignores-input")(lambda u, v: [2, -1])

right("cube_weights")(lambda: [0, 0.6, -0.8])
right("cube_weights")(lambda: (1 / 15, 0, 100 / 15))
wrong("cube_weights", "too-few-groups")(lambda: [1, 1, 0])
wrong("cube_weights", "too-many-groups")(lambda: [1, 2, 4])
wrong("cube_weights", "unequal-groups")(lambda: [1, 1, 1])
wrong("cube_weights", "wrong-shape")(lambda: [[1, 0, 0], [0, 1, 0]])
equivalent("cube_weights", "cube_weights = [1, 3, 0]", "any two unequal sizes and a zero will do")


def gram_schmidt(A, earlier=lambda done, A: done, finish=unit):
    done = []
    for a in A:
        done.append(finish(a - sum((a @ b) / (b @ b) * b for b in earlier(done, A))))
    return done


@right("orthonormalize")
def in_place_with_an_epsilon(A):
    for k in range(len(A)):
        A[k] /= np.linalg.norm(A[k]) + 1e-8
        A[k + 1 :] -= np.outer(A[k + 1 :] @ A[k], A[k])
    return A


@right("orthonormalize")
def drops_short_remainders(A):
    done = []
    for a in A:
        rest = a - sum((a @ e) * e for e in done)
        if np.linalg.norm(rest) > 1e-2 * np.linalg.norm(a):
            done.append(unit(rest))
    return np.array(done)


@right("orthonormalize")
def drops_small_pivots(A):
    Q, R, _ = qr(A.T, mode="economic", pivoting=True)
    return Q.T[np.abs(np.diag(R)) > 1e-3]


@wrong("orthonormalize", "normalised-too-early")
def scales_and_then_subtracts(A):
    done = []
    for a in map(unit, A):
        for e in done:
            a = a - (a @ e) * e
        done.append(a)
    return done


straight = "orthonormalize"
right(straight)(lambda A: np.linalg.svd(A).Vh[: np.linalg.matrix_rank(A)])
right(straight)(gram_schmidt)
right(straight)(lambda A: gram_schmidt(-A[::-1]))
right(straight)(lambda A: orth(A.T).T)
right(straight)(lambda A: np.linalg.qr(A.T)[0].T)
wrong(straight, "only-normalised")(lambda A: [unit(a) for a in A])
wrong(straight, "rows-for-columns")(lambda A: np.linalg.qr(A)[0])
wrong(straight, "transposed")(lambda A: np.linalg.qr(A.T)[0])
wrong(straight, "not-unit-length")(lambda A: gram_schmidt(A, finish=np.copy))
wrong(straight, "not-unit-length")(lambda A: gram_schmidt(map(unit, A), finish=np.copy))
wrong(straight, "wrong-span")(lambda A: np.eye(*A.shape))
wrong(straight, "only-previous-axis")(lambda A: gram_schmidt(A, lambda done, A: done[-1:]))
wrong(straight, "not-orthogonal")(lambda A: gram_schmidt(A, lambda done, A: A[: len(done)]))
wrong(straight, "not-orthogonal")(lambda A: gram_schmidt(A, lambda done, A: done[:1]))


def by_columns(X, A):
    Y = A @ X.T
    return Y.T, (A.T @ Y).T


axes = "project_onto_axes"
right(axes)(by_columns)
right(axes)(lambda X, A: ([[x @ e for e in A] for x in X], sum(feet(X, e) for e in A)))
right(axes)(lambda X, A: [X @ np.linalg.pinv(A), X @ (np.linalg.pinv(A) @ A)])
wrong(axes, "samples-in-columns")(lambda X, A: (A @ X, A.T @ (A @ X)))
wrong(axes, "missing-transpose")(lambda X, A: (X @ A, (X @ A) @ A.T))
wrong(axes, "residual")(lambda X, A: (np.inner(X, A), X - by_columns(X, A)[1]))
wrong(axes, "not-rebuilt")(lambda X, A: (np.inner(X, A), X))
wrong(axes, "swapped-outputs")(lambda X, A: by_columns(X, A)[::-1])
wrong(axes, "wrong-count")(lambda X, A: X @ A.T)
wrong(axes, "transposed")(lambda X, A: (A @ X.T, X @ A.T @ A))
wrong(axes, "needless-centring")(lambda X, A: by_columns(X - X.mean(0), A))


def two_steps(e1, e2, first, second, across=unit, gain=lambda step, e2: step @ e2):
    step = across(e2 - (e1 @ e2) * e1)
    return np.outer(first, e1) + np.outer((second - first * (e1 @ e2)) / gain(step, e2), step)


def mix(e1, e2, first, second):
    return [a * e1 + b * e2 for a, b in zip(first, second, strict=True)]


right("sculpt")(two_steps)
right("sculpt")(lambda e1, e2, a, b: np.linalg.lstsq([e1, e2], [a, b])[0].T)
right("sculpt")(lambda e1, e2, a, b: two_steps(e1, e2, a, b) + null_space([e1, e2]).sum(1))
wrong("sculpt", "as-if-orthogonal")(mix)
wrong("sculpt", "other-wall")(lambda e1, e2, a, b: mix(*gram_schmidt([e1, e2]), a, b))
wrong("sculpt", "spoils-the-first")(lambda e1, e2, a, b: mix(e1, e2, a, b - a * (e1 @ e2)))
wrong("sculpt", "short-step")(lambda *given: two_steps(*given, gain=lambda step, e2: 1))
wrong("sculpt", "swapped-walls")(lambda e1, e2, a, b: two_steps(e2, e1, a, b))
wrong("sculpt", "transposed")(lambda e1, e2, a, b: np.linalg.lstsq([e1, e2], [a, b])[0])


def from_sums(formula):
    return lambda X: formula(X[:, 0] @ X[:, 0], X[:, 0] @ X[:, 1], X[:, 1] @ X[:, 1])


def search(X, step):
    t = np.radians(np.arange(0, 180, step))
    return step * np.argmax(((X @ [np.cos(t), np.sin(t)]) ** 2).sum(0))


@right("best_angle")
def the_better_of_two_flat_places(X):
    t = from_sums(lambda a, b, c: np.arctan(2 * b / (a - c)) / 2)(X)
    return np.degrees(max(t, t + np.pi / 2, key=lambda t: sum((X @ [np.cos(t), np.sin(t)]) ** 2)))


angle, half = "best_angle", 90 / np.pi
right(angle)(from_sums(lambda a, b, c: half * np.arctan2(b, (a - c) / 2) % 180))
right(angle)(lambda X: np.angle(np.sum((X @ [1, 1j]) ** 2), deg=True) / 2)
wrong(angle, "radians")(from_sums(lambda a, b, c: np.arctan2(2 * b, a - c) / 2))
wrong(angle, "worst-line")(from_sums(lambda a, b, c: half * np.arctan2(-2 * b, c - a)))
wrong(angle, "sometimes-the-worst")(from_sums(lambda a, b, c: half * np.arctan(2 * b / (a - c))))
wrong(angle, "not-halved")(from_sums(lambda a, b, c: 2 * half * np.arctan2(2 * b, a - c)))
wrong(angle, "lost-cross-term")(from_sums(lambda a, b, c: half * np.arctan2(b, a - c)))
wrong(angle, "swapped-arguments")(from_sums(lambda a, b, c: half * np.arctan2(a - c, 2 * b)))
wrong(angle, "vertical-errors")(from_sums(lambda a, b, c: np.degrees(np.arctan2(b, a))))
wrong(angle, "needless-centring")(lambda X: the_better_of_two_flat_places(X - X.mean(0)))
wrong(angle, "only-nearly")(lambda X: search(X, 0.01))
wrong(angle, "library-eigensolver")(lambda X: np.degrees(np.arctan2(*np.linalg.svd(X).Vh[0, ::-1])))


def counting(is_new):
    def answer(X):
        done = []
        for x in X:
            r = x
            for e in done:
                r = r - (e @ r) * e
            if is_new(np.linalg.norm(r), np.linalg.norm(x), X):
                done.append(unit(r))
        return len(done)

    return answer


count = "count_axes"
right(count)(counting(lambda left, row, X: left > 1e-10 * row))
right(count)(counting(lambda left, row, X: left > 1e-3 * row))
right(count)(counting(lambda left, row, X: left > 1e-6 * np.abs(X).max()))
right(count)(lambda X: counting(lambda left, *_: not np.isclose(left, 0))(X / np.abs(X).max()))
wrong(count, "counts-rounding")(counting(lambda left, *_: left > 0))
wrong(count, "fixed-threshold")(counting(lambda left, *_: left > 1e-10))
wrong(count, "fixed-threshold")(counting(lambda left, *_: not np.isclose(left, 0)))
wrong(count, "loose-threshold")(counting(lambda left, row, X: left > 0.01 * row))
wrong(count, "zero-row")(counting(lambda left, row, X: left >= 1e-8 * row))
wrong(count, "library-eigensolver")(lambda X: np.linalg.matrix_rank(X))
wrong("sculpt", "one-shadow")(lambda e1, e2, a, b: np.outer(a, e1))
wrong("sculpt", "no-shadow")(lambda e1, e2, a, b: mix(*np.eye(2, len(e1)), a, b))
wrong(angle, "mirrored-line")(from_sums(lambda a, b, c: half * np.arctan2(2 * b, c - a)))
wrong(angle, "towards-the-mean")(lambda X: np.angle(X.sum(0) @ [1, 1j], deg=True))
wrong(error, "needless-centring")(lambda X, a: least_squares_error(X - X.mean(0), a))


@wrong("best_direction", "always-the-last")
def best_direction_always_the_last(X, candidates):
    best = np.inf
    k = 0
    for i, a in enumerate(candidates):
        if (np.sum(X**2) - np.sum((X @ a) ** 2) / (a @ a)) < best:
            k = i
    return k


@wrong("hiding_direction", "overwritten-entry")
def hiding_direction_overwritten_entry(u, v):
    w = u - v
    w[0] = w[1]
    w[1] = -w[0]
    return w


wrong("project_onto_line", "elementwise-product")(lambda X, a: np.outer(X @ a, a) / (a * a))


@wrong("project_onto_line", "wrong-length")
def project_onto_line_wrong_length(X, a):
    e = a / (a @ a)
    return np.outer(X @ e, e)


wrong("projection_error", "normalised-once")(
    lambda X, a: np.sum(X**2) - np.sum((X @ a) ** 2) / np.linalg.norm(a)
)
wrong("projection_error", "missing-square")(lambda X, a: np.sum(X - np.outer(X @ a, a) / (a @ a)))


@wrong("projection_error", "last-only")
def projection_error_last_only(X, a):
    for x in X:
        t = np.sum((x - (x @ a) / (a @ a) * a) ** 2)
    return t


@wrong("hiding_direction", "sum-for-difference")
def hiding_direction_sum_for_difference(u, v):
    w = u + v
    return np.array([-w[1], w[0]])


@wrong("orthonormalize", "wrong-projection")
def orthonormalize_wrong_projection(A):
    E = []
    for a in A:
        for e in E:
            a = a + (e @ a) * e
        E.append(a / np.linalg.norm(a))
    return np.array(E)


wrong("sculpt", "scores-for-coordinates")(
    lambda e1, e2, first, second: np.column_stack([first, second])
)


@wrong("sculpt", "overshoots")
def sculpt_overshoots(e1, e2, first, second):
    r = e2 - (e1 @ e2) * e1
    return np.outer(first, e1) + np.outer(second / (r @ e2), r)


@wrong("sculpt", "short-step")
def sculpt_short_step(e1, e2, first, second):
    r = e2 - (e1 @ e2) * e1
    return np.outer(first, e1) + np.outer(second - first * (e1 @ e2), r)


@wrong("best_angle", "radians")
def best_angle_radians(X):
    x, y = X.T
    return np.arctan2(2 * x @ y, x @ x - y @ y)


@wrong("best_angle", "sum-for-difference")
def best_angle_sum_for_difference(X):
    x, y = X.T
    return np.degrees(np.arctan2(2 * x @ y, x @ x + y @ y)) / 2


@wrong("best_angle", "lost-cross-term")
def best_angle_lost_cross_term(X):
    x, y = X.T
    return np.degrees(np.arctan2(4 * x @ y, x @ x - y @ y)) / 2


@wrong("projection_error", "missing-square")
def squares_the_total(X, a):
    return np.linalg.norm(X - np.outer(X @ a, a) / (a @ a), axis=1).sum() ** 2


wrong("best_direction", "missing-square")(
    lambda X, C: np.argmax([abs(X @ unit(a)).sum() for a in C])
)
wrong("best_direction", "unrecognised")(
    lambda X, C: np.argmax([np.sum((X @ a / (a @ a)) ** 2) for a in C])
)
wrong("hiding_direction", "lost-sign")(lambda u, v: abs(v - u)[::-1] * [1, -1])
wrong("hiding_direction", "half-turned")(lambda u, v: abs(v - u)[::-1])
# The exercise promises arrays of floats, so a result may be made like its input.
right(line)(lambda X, a: feet(X, a).astype(X.dtype))
right(axes)(lambda X, A: (X @ A.T, (X @ A.T @ A).astype(X.dtype)))


@wrong("count_axes", "counts-rounding")
def compares_with_a_signed_maximum(X):
    done = []
    for x in X:
        rest = x - sum((x @ e) * e for e in done)
        if np.linalg.norm(rest) > 1e-8 * x.max():
            done.append(unit(rest))
    return len(done)


wrong("projection_error", "matrix-norm")(
    lambda X, a: np.linalg.norm(X - np.outer(X @ unit(a), unit(a)), ord=2) ** 2
)
wrong(best, "unrecognised")(lambda X, C: np.where(C[np.argmin(errors(X, C))] == C)[0][0])
wrong(best, "unrecognised")(lambda X, C: np.argmin([np.linalg.norm(X - feet(X, a), 2) for a in C]))
wrong(hide, "singular-matrix")(lambda u, v: np.linalg.solve([u, v], [1, 1]))
wrong(hide, "zero-vector")(lambda u, v: np.round(u - v)[::-1] * [1, -1])
wrong(angle, "equal-squares")(
    from_sums(lambda a, b, c: 45 if a == c else half * np.arctan2(2 * b, a - c))
)
wrong(angle, "unrecognised")(
    from_sums(lambda a, b, c: half * abs(np.arctan(2 * b / (a - c))) + 90 * (a < c))
)
wrong(count, "loose-threshold")(counting(lambda left, row, X: left > 1e-3 * np.abs(X).max()))


@wrong("sculpt", "singular-matrix")
def in_the_first_two_features(e1, e2, first, second):
    return np.linalg.solve([e1[:2], e2[:2]], [first, second]).T @ np.eye(2, len(e1))


@wrong(straight, "wrong-projection")
def subtracts_only_positive_scores(A):
    done = []
    for a in A:
        done.append(unit(a - sum((a @ e) * e for e in done if a @ e > 1e-10)))
    return done
