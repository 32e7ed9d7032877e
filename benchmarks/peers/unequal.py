"""POT's side of UnequalMasses."""

import timeit

import ot

from serve import serve


def solve(solver, x, a, y, b, settings):
    """Returns the best seconds of three runs, with the cost matrix built beforehand, and the value."""
    mass, epsilon, rho, directions = settings
    x, y = x.reshape(len(a), -1), y.reshape(len(b), -1)
    costs = ot.dist(x, y)

    def solve_unbalanced(method):
        plan = ot.unbalanced.sinkhorn_unbalanced(
            a, b, costs, epsilon, rho, method=method, reg_type="kl", stopThr=1e-7, numItermax=100_000
        )
        return (plan * costs).sum()

    methods = {
        "partial": [lambda: ot.partial.partial_wasserstein2(a, b, costs, mass, numItermax=10**8)],
        "unbalanced": [
            lambda: solve_unbalanced("sinkhorn"),
            lambda: solve_unbalanced("sinkhorn_translation_invariant"),
        ],
        "sliced": [lambda: ot.sliced_wasserstein_distance(x, y, a / a.sum(), b / b.sum(), int(directions), seed=0)],
    }[solver]
    return min((min(timeit.repeat(method, number=1, repeat=3)), method()) for method in methods)


serve(solve)
