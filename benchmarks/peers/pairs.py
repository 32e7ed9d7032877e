"""POT's side of the search benchmarks."""

import time

import ot

from serve import serve


def solve_pair(source_masses, source_points, target_masses, target_points, order):
    """Returns the CPU seconds of ot.emd2 alone, without the cost matrix, and then the cost."""
    source = source_points.reshape(len(source_masses), -1)
    target = target_points.reshape(len(target_masses), -1)
    costs = ot.dist(source, target) ** (order / 2)
    start = time.process_time()
    cost = ot.emd2(source_masses, target_masses, costs, numItermax=2**62)
    return time.process_time() - start, [cost]


serve(solve_pair)
