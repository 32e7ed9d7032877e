"""The pandas side of ReadingSpeed."""

import time

import pandas as pd

from serve import serve


def read_csv(path, mass_pattern):
    """Returns the least processor seconds of three reads, and the sum of the masses."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        frame = pd.read_csv(path)
        seconds.append(time.process_time() - start)
    return min(seconds), frame.filter(regex=mass_pattern).to_numpy().sum()


serve(read_csv)
