import numpy as np

from tests.checks.samples import equivalent, right, wrong

right("slopes_by_hand")(lambda: (4 * 1 + 8 * 2) * np.array([1, 2]))
wrong("slopes_by_hand", "missing-two")(lambda: [10, 20])
wrong("slopes_by_hand", "decoder-slopes")(lambda: [12, 24])
wrong("slopes_by_hand", "skips-decoder")(lambda: [4, 16])
wrong("slopes_by_hand", "wrong-factor")(lambda: [40, 80])
wrong("slopes_by_hand", "miss-reversed")(lambda: [-20, -40])
wrong("slopes_by_hand", "wrong-miss")(lambda: [30, 60])
wrong("slopes_by_hand", "wrong-input")(lambda: [20, 20])
wrong("slopes_by_hand", "wrong-code-slope")(lambda: [8, 16])


def nudged(J, arrays):
    """Gradients by a complex step, which loses no digits."""
    arrays, found = [a.astype(complex) for a in arrays], []
    for a in arrays:
        found.append(np.zeros(a.shape))
        for index in np.ndindex(a.shape):
            a[index] += 1e-20j
            found[-1][index] = J(*arrays).imag / 1e-20
            a[index] -= 1e-20j
    return found


def by_covariance(X, E, D):
    R = 2 * X.T @ X / len(X) @ (E @ D - np.eye(len(E)))
    return R @ D.T, E.T @ R


def with_wrong_factors(task, gradients, half="missing-two"):
    def times(factor):
        return lambda X, *rest: [factor(X) * part for part in gradients(X, *rest)]

    wrong(task, half)(times(lambda X: 1 / 2))
    wrong(task, "wrong-factor")(times(lambda X: 2))
    wrong(task, "averaged-twice")(times(lambda X: 1 / len(X)))
    wrong(task, "divides-by-n-1")(times(lambda X: len(X) / np.float64(len(X) - 1)))
    wrong(task, "not-averaged")(times(lambda X: X.shape[0]))
    wrong(task, "averages-features")(times(lambda X: len(X) / X.size))
    wrong(task, "miss-reversed")(times(lambda X: -1))


def error(X, E, D):
    return np.sum((X @ E @ D - X) ** 2) / len(X)


linear = "linear_gradients"
right(linear)(by_covariance)
right(linear)(lambda X, E, D: nudged(lambda E, D: error(X, E, D), [E, D]))
right(linear)(lambda X, E, D: by_covariance(np.vstack([X, -X]), E, D))
with_wrong_factors(linear, by_covariance)
wrong(linear, "assumes-tied")(
    lambda X, E, D: (2 / len(X) * X.T @ (X @ E @ D - X) @ E, by_covariance(X, E, D)[1])
)


def untied(miss=np.subtract, first=lambda X, G, D: X.T @ G @ D.T, code=np.matmul):
    def gradients(X, E, D):
        G = miss(X @ E @ D, X) * 2 / len(X)
        return first(X, G, D), code(X, E).T @ G

    return gradients


def by_wrong_order(X, E, D):
    R = 2 * (E @ D - np.eye(len(E))) @ X.T @ X / len(X)
    return R @ D.T, E.T @ R


wrong(linear, "wrong-miss")(untied(lambda a, b: (a - b) ** 2))
wrong(linear, "combines-samples")(untied(lambda a, b: 0 * a + (a - b).mean(0)))
wrong(linear, "reshape-for-transpose")(
    untied(first=lambda X, G, D: X.T @ G @ D.reshape(-1, len(D)))
)
wrong(linear, "skips-decoder")(untied(first=lambda X, G, D: X.T @ G))
wrong(linear, "wrong-input")(untied(code=lambda X, E: X))
wrong(linear, "encoder-step")(untied(first=lambda X, G, D: G.T @ X @ D.T))
wrong(linear, "decoder-step")(untied(code=lambda X, E: abs(X @ E)))
wrong(linear, "centres-data")(lambda X, E, D: by_covariance(X - X.mean(0), E, D))
wrong(linear, "product-order")(by_wrong_order)
wrong(linear, "wrong-factor")(lambda X, E, D: [g / 7 for g in by_covariance(X, E, D)])
wrong(linear, "takes-a-step")(
    lambda X, E, D: (E - (g := by_covariance(X, E, D))[0] / 20, D - g[1] / 20)
)


def routes(first, second, gradients=by_covariance):
    def gradient(X, E):
        dE, dD = gradients(X, E, E.T)
        return first * dE + second * dD.T

    return gradient


tied = "tied_gradient"
right(tied)(routes(1, 1))
right(tied)(lambda X, E: nudged(lambda E: error(X, E, E.T), [E])[0])
right(tied)(lambda X, E: 2 * ((M := X.T @ (X @ E @ E.T - X)) + M.T) @ E / len(X))
wrong(tied, "encoder-only")(routes(1, 0))
wrong(tied, "decoder-only")(routes(0, 1))
wrong(tied, "one-route-doubled")(routes(2, 0))
wrong(tied, "reshape-for-transpose")(
    lambda X, E: (g := by_covariance(X, E, E.T))[0] + g[1].reshape(E.shape)
)
with_wrong_factors(tied, routes(1, 1), half="halved")
wrong(tied, "routes-not-added")(routes(1, -1))
wrong(tied, "routes-misweighted")(routes(1, 0.5))
wrong(tied, "route-not-transposed")(lambda X, E: np.add(*by_covariance(X, E, E.T)))
wrong(tied, "wrong-miss")(routes(1, 1, untied(lambda a, b: a)))
wrong(tied, "combines-samples")(routes(1, 1, untied(lambda a, b: 0 * a + (a - b).mean(0))))
wrong(tied, "product-order")(
    lambda X, E: 2 * (E @ E.T - np.eye(len(E))) @ (X.T @ X @ E / len(X) + E)
)
wrong(tied, "centres-data")(lambda X, E: routes(1, 1)(X - X.mean(0), E))
wrong(tied, "assumes-orthonormal")(lambda X, E: routes(1, 1)(X, E / np.linalg.norm(E, axis=0)))


def tangler(
    mix=lambda r: [[1, r], [0, (1 - r * r) ** 0.5]], undo=np.linalg.inv, keep=(-1, -2), power=0.5
):
    def tangle(X, r):
        values, V = np.linalg.eigh(X.T @ X)
        values, V = values[list(keep)], V[:, list(keep)]
        R = np.diag(values**-power) @ mix(r)
        return V @ R, undo(R) @ V.T

    return tangle


tangle = "tangled_codes"
right(tangle)(tangler())
right(tangle)(tangler(keep=(-2, -1)))
right(tangle)(tangler(lambda r: np.sqrt([[1 + r], [1 - r]]) * [[1, 1], [1, -1]]))
wrong(tangle, "wrong-plane")(tangler(keep=(-1, -3)))
wrong(tangle, "decoder-does-not-undo")(tangler(undo=np.transpose))
wrong(tangle, "still-uncorrelated")(tangler(lambda r: np.eye(2)))
wrong(tangle, "wrong-correlation")(tangler(power=0))
wrong(tangle, "wrong-correlation")(tangler(lambda r: [[1, r], [0, 1]]))
wrong(tangle, "not-finite")(
    tangler(lambda r: [[1, np.sign(r)], [0, np.sqrt(np.square(r) ** -1 - 1)]])
)
wrong(tangle, "returns-codes")(lambda X, r: (X @ tangler()(X, r)[0], tangler()(X, r)[1]))


@wrong(tangle, "unsorted")
def as_eig_gives_them(X, r):
    values, V = np.linalg.eig(X.T @ X)
    R = np.diag(values[:2] ** -0.5) @ [[1, r], [0, (1 - r * r) ** 0.5]]
    return V[:, :2] @ R, np.linalg.inv(R) @ V[:, :2].T


def relu(Z):
    return Z * (Z.real > 0)


def half(first=relu, second=np.array):
    return lambda H, W1, b1, W2, b2: (h := first(H @ W1 + b1), second(h @ W2 + b2))


two = "two_layers"
right(two)(half())
right(two)(half(lambda Z: (Z + abs(Z)) / 2))
right(two)(half(lambda Z: np.where(Z < 0, 0, Z)))
wrong(two, "no-bend")(half(np.array))
wrong(two, "max-for-maximum")(half(first=lambda Z: np.max(Z, 0)))
wrong(two, "bends-output")(half(second=relu))
wrong(two, "hidden-before-bend")(lambda H, W1, b1, W2, b2: (Z := H @ W1 + b1, relu(Z) @ W2 + b2))
wrong(two, "bias-after-bend")(lambda H, W1, b1, W2, b2: (h := relu(H @ W1) + b1, h @ W2 + b2))
wrong(two, "wrong-bend")(half(np.tanh))
wrong(two, "wrong-bend")(lambda H, *rest: half(np.array)(relu(H), *rest))
wrong(two, "wrong-bend")(half(lambda Z: np.clip(Z, 0, Z.max())))
wrong(two, "second-layer")(half(second=np.tanh))
wrong(two, "combines-samples")(lambda H, *rest: half()(0 * H + H[0], *rest))
wrong(two, "misplaces-bias")(lambda H, W1, b1, W2, b2: half()(H, W1, b1, W2 + b2, 0))
wrong(two, "wrong-input")(lambda H, W1, b1, W2, b2: (relu(Z := H @ W1 + b1), Z @ W2 + b2))

back = "layer_backward"
right(back)(lambda H, W, G: ((G.T @ H).T, np.ones(len(G)) @ G, (W @ G.T).T))
right(back)(lambda H, W, G: (sum(map(np.outer, H, G)), sum(G), [W @ g for g in G]))
right(back)(lambda H, W, G: nudged(lambda W, b, H: np.sum(G * (H @ W + b)), [W, W[0], H]))
wrong(back, "mean-for-bias")(lambda H, W, G: (H.T @ G, G.mean(0), G @ W.T))
wrong(back, "averaged-twice")(lambda H, W, G: (H.T @ G / len(G), G.mean(0), G @ W.T))
wrong(back, "bias-axis")(lambda H, W, G: (H.T @ G, G.sum(1), G @ W.T))
wrong(back, "gate-too-early")(lambda H, W, G: (H.T @ G, G.sum(0), (H > 0) * (G @ W.T)))
wrong(back, "bias-not-added")(lambda H, W, G: (H.T @ G, G[0], G @ W.T))
wrong(back, "transposed")(lambda H, W, G: (G.T @ H, G.sum(0), G @ W.T))
wrong(back, "not-transposed")(lambda H, W, G: (H.T @ G, G.sum(0), G @ W))
wrong(back, "combines-samples")(lambda H, W, G: (np.outer(H[-1], G[-1]), G[-1], G @ W.T))
wrong(back, "wrong-factor")(lambda H, W, G: (2 * H.T @ G, 2 * G.sum(0), 2 * G @ W.T))
wrong(back, "weights-step")(lambda H, W, G: (W + H.T @ G, G.sum(0), G @ W.T))
wrong(back, "bias-step")(lambda H, W, G: (H.T @ G, (H.T @ G).sum(0), G @ W.T))
wrong(back, "input-step")(lambda H, W, G: (H.T @ G, G.sum(0), G @ G.T @ H))


def encode(X, net):
    return half()(X, *net[:4])[1]


def decode(Y, net):
    return half()(Y, *net[4:])[1]


def sweep(
    gate=lambda G, H: G * (H > 0),
    at=(0, 2),
    bend=relu,
    miss=np.subtract,
    own=lambda H, G, ungated: [H.T @ G, G.sum(0)],
):
    def gradients(X, target, net):
        H, found = [X], []
        for k in range(4):
            Z = H[k] @ net[2 * k] + net[2 * k + 1]
            H.append(Z if k % 2 else bend(Z))
        G = miss(H[4], target) * 2 / len(X)
        for k in range(3, -1, -1):
            gated = gate(G, H[k + 1]) if k in at else G
            found[:0], G = own(H[k], gated, G), gated @ net[2 * k].T
        return found

    return gradients


@right("backpropagate")
def by_nudging(X, target, net):
    return nudged(lambda *net: np.sum((decode(encode(X, net), net) - target) ** 2) / len(X), net)


whole = "backpropagate"
right(whole)(sweep())
right(whole)(sweep(lambda G, H: G * np.sign(H)))
with_wrong_factors(whole, sweep())
wrong(whole, "no-gates")(sweep(lambda G, H: G * (H >= 0)))
wrong(whole, "one-gate")(sweep(at=[2]))
wrong(whole, "extra-gate")(sweep(at=[0, 1, 2]))
wrong(whole, "output-for-slope")(sweep(np.multiply))
wrong(whole, "rectifies-gradient")(sweep(lambda G, H: relu(G)))
wrong(whole, "last-layer-first")(
    lambda *a: [sweep()(*a)[i + j] for i in (6, 4, 2, 0) for j in (0, 1)]
)
wrong(whole, "ignores-target")(lambda X, target, net: sweep()(X, X, net))
wrong(whole, "no-bend")(sweep(at=(), bend=np.array))
wrong(whole, "wrong-miss")(sweep(miss=lambda a, b: abs(a - b)))
wrong(whole, "gate-reversed")(sweep(lambda G, H: G * (H == 0)))
wrong(whole, "gate-replaces")(sweep(lambda G, H: np.sign(H)))
wrong(whole, "layer-step")(sweep(lambda G, H: G * (G > 0) * (H > 0)))
wrong(whole, "gate-too-late")(sweep(own=lambda H, G, ungated: [H.T @ ungated, ungated.sum(0)]))
wrong(whole, "bias-step")(sweep(own=lambda H, G, ungated: [H.T @ G, ungated.sum(0)]))
wrong(whole, "wrong-input")(sweep(own=lambda H, G, _: [relu(H).T @ G, G.sum(0)]))
wrong(whole, "weights-step")(sweep(own=lambda H, G, _: [H * G, G.sum(0)]))
wrong(whole, "transposed")(sweep(own=lambda H, G, _: [G.T @ H, G.sum(0)]))
wrong(whole, "mean-for-bias")(sweep(own=lambda H, G, _: [H.T @ G, G.mean(0)]))
wrong(whole, "bias-axis")(sweep(own=lambda H, G, _: [H.T @ G, G.sum()]))
wrong(whole, "bias-not-added")(sweep(own=lambda H, G, _: [H.T @ G, G]))
wrong(whole, "swapped-outputs")(sweep(own=lambda H, G, _: [G.sum(0), H.T @ G]))
wrong(whole, "combines-samples")(sweep(miss=lambda a, b: 0 * a + (a - b).mean(0)))
wrong(whole, "misplaces-bias")(
    lambda X, target, net: sweep()(X, target, [a * (a.ndim - 1) for a in net])
)


def adam(size=lambda v: np.sqrt(v) + 1e-8, keep_scaled=False, scale=1):
    def step(g, m, v, t, rate):
        m += (g - m) / 10
        v += (g * g - v) / 100
        m_hat, v_hat = m / (1 - scale * 0.9**t), v / (1 - scale * 0.99**t)
        return -rate * m_hat / size(v_hat), *((m_hat, v_hat) if keep_scaled else (m, v))

    return step


def adam_with(size):
    def step(g, m, v, t, rate):
        m, v = 0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g**2
        return -rate * m / (1 - 0.9**t) / (size(v, 1 - 0.99**t) + 1e-8), m, v

    return step


step = "adam_step"
right(step)(adam())
right(step)(adam(lambda v: np.maximum(v**0.5, 1e-8)))
right(step)(adam(lambda v: np.sqrt(v + 1e-8)))
wrong(step, "missing-root")(adam(lambda v: v + 1e-8, keep_scaled=True))
wrong(step, "missing-root")(adam(lambda v: v + 1e-8))
wrong(step, "keeps-scaled-means")(adam(keep_scaled=True))
wrong(step, "no-scaling")(adam(scale=0))
wrong(step, "scaling-outside-root")(adam_with(lambda v, share: np.sqrt(v) / share))
wrong(step, "one-scaling")(adam_with(lambda v, share: np.sqrt(v)))
wrong(step, "divides-by-zero")(adam(np.sqrt))
wrong(step, "wrong-change")(adam(np.linalg.norm))
wrong(step, "wrong-scaling")(lambda g, m, v, t, rate: adam()(g, m, v, t + 2, rate))
wrong(step, "wrong-means")(lambda g, m, v, t, rate: adam()(g, 0 * m, 0 * v, t, rate))
wrong(step, "wrong-sign")(lambda g, m, v, t, rate: adam()(g, m, v, t, -rate))
wrong(step, "no-rate")(lambda g, m, v, t, rate: adam()(g, m, v, t, 1))
wrong(step, "keeps-old-means")(lambda g, m, v, *rest: (adam()(g, +m, +v, *rest)[0], m, v))
wrong(step, "keeps-root")(lambda *args: (*(made := adam()(*args))[:2], made[2] ** 0.5))


@wrong(step, "slope-for-mean")
def without_momentum(g, m, v, t, rate):
    _, m, v = adam()(g, m, v, t, rate)
    return -rate * g / (np.sqrt(v / (1 - 0.99**t)) + 1e-8), m, v


def blend(a, b, steps, short=1):
    return np.array([a + k / (steps - short) * (b - a) for k in range(steps)])


def codes(a, b, net, steps, short=1):
    return blend(encode(a, net), encode(b, net), steps, short)


walk = "code_walk"
right(walk)(lambda a, b, net, steps: decode(codes(a, b, net, steps), net))
right(walk)(lambda a, b, net, steps: [decode(y, net) for y in codes(a, b, net, steps)])
right(walk)(lambda a, b, net, steps: decode(codes(b, a, net, steps), net)[::-1])
wrong(walk, "walks-in-pixels")(lambda a, b, net, n: decode(encode(blend(a, b, n), net), net))
wrong(walk, "blends-rebuilds")(lambda a, b, net, n: blend(*decode(codes(a, b, net, 2), net), n))
wrong(walk, "stops-short")(lambda a, b, net, steps: decode(codes(a, b, net, steps, 0), net))
wrong(walk, "hidden-for-output")(lambda a, b, net, k: relu(codes(a, b, net, k) @ net[4] + net[5]))
wrong(walk, "returns-codes")(codes)
wrong(walk, "reversed")(lambda a, b, net, k: decode(codes(b, a, net, k), net))
wrong(walk, "wrong-shares")(
    lambda a, b, net, k: decode(codes(a, b, net, k * k)[[*range(k - 1), -1]], net)
)
wrong(walk, "wrong-blend")(
    lambda a, b, net, k: decode(blend(y := encode(a, net), encode(b, net) - y, k), net)
)
wrong(walk, "bends-output")(lambda a, b, net, k: relu(decode(codes(a, b, net, k), net)))
wrong(walk, "not-encoded")(lambda a, b, net, k: decode(blend(a, b, k), net))
wrong(walk, "wrong-half")(lambda a, b, net, k: encode(codes(a, b, net, k), net))
wrong(walk, "misplaces-bias")(lambda a, b, net, k: decode(codes(a, b, net, k), net) - net[7])
wrong(walk, "no-bend")(lambda a, b, net, k: half(np.array)(codes(a, b, net, k), *net[4:])[1])


def threader(weight=1, bias=lambda i: 1 - i, first=0, solve=np.linalg.pinv):
    def thread(X):
        i = np.arange(len(X))
        hidden = relu(weight * (i[:, None] + first) + bias(i)).astype(float)
        return np.full((1, len(X)), weight), bias(i), solve(hidden) @ (X - X[0]), X[0]

    return thread


thread = "thread_points"
right(thread)(threader())
right(thread)(threader(bias=lambda i: -i))
right(thread)(threader(-1, lambda i: i + 1))
wrong(thread, "counts-from-one")(threader(bias=lambda i: -i, first=1))
wrong(thread, "too-few-bends")(threader(bias=lambda i: i))
wrong(thread, "hinges-keep-rising")(
    lambda X: (np.ones((1, len(X))), -np.arange(len(X)), np.diff(X, axis=0, append=0), X[0])
)
wrong(thread, "misses-points")(threader(solve=lambda hidden: np.eye(len(hidden))[::-1]))
wrong(thread, "starts-early")(threader(bias=lambda i: 2 - i, first=-1))
wrong(thread, "singular-matrix")(threader(bias=lambda i: -i, solve=np.linalg.inv))
wrong(thread, "wrong-offset")(lambda X: (*threader()(X)[:3], X.mean(0)))
wrong(thread, "misses-first")(
    lambda X: (*threader(bias=lambda i: -i)(np.vstack([0 * X[0], X[1:]]))[:3], 0 * X[0])
)

for option in (", full_matrices=True", ""):
    equivalent(tangle, f"_, s, Vt = np.linalg.svd(X{option})", "only two rows are used")
equivalent(
    tangle,
    "R = np.array([[2, r], [0, np.sqrt(1 - r ** 2)]]) / s[:2, None]",
    "a correlation ignores scale",
)
equivalent(
    whole,
    "dW1, db1, _ = layer_backward(X, net[1], G * (H1 > 0))",
    "the gradient by X is not used",
)
equivalent(
    step,
    "return (-rate * (m / (1 - 0.9 ** t)) / (np.sqrt(v / (1 - 0.99 ** t)) - 1e-08), m, v)",
    "the guard only keeps 0 / 0 away",
)
