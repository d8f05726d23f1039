"""`read_network` on a simulated CSV of random weighted edges between named nodes, of mean degree 10, beside
`pandas.read_csv` reading the same file as text. The larger file has 2 million nodes. Each time is the best of three.

Time grows faster than the file, as it does for pandas. In a profile, parsing grows 10 to 11 times, while hashing the
names grows 19 times and sorting the pairs 37 times: at 10 million edges their tables no longer fit the processor's
cache."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Measurement, slow_down, timed
from walkscope.readers.options import ReadOptions
from walkscope.readers.read import read_network

MILLION = 1_000_000
MEAN_DEGREE = 10


def write_edges(path: Path, count: int) -> Path:
    """Simulated: random weighted edges between named nodes."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        file.write("source,target,weight\n")
        for _ in range(count // MILLION):
            sources, targets = rng.integers(2 * count // MEAN_DEGREE, size=(2, MILLION)).tolist()
            weights = rng.integers(1000, size=MILLION).tolist()
            file.writelines(map("n{},n{},1.{:03}\n".format, sources, targets, weights))
    return path


def run() -> list[Measurement]:
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (MILLION, 10 * MILLION):
            path = write_edges(Path(folder) / "edges.csv", count)
            theirs = timed(partial(pd.read_csv, path, dtype=str, keep_default_na=False), repeats=3)[0]
            seconds.append(
                (timed(partial(read_network, path, options=ReadOptions(repeats="strongest")), repeats=3)[0], theirs)
            )
    (small, small_peer), (large, large_peer) = seconds
    growth = f"{large / small:.1f}× ({large:.3g} s); pandas grows {large_peer / small_peer:.1f}×"
    return [
        slow_down("Read a CSV of 1 million edges", small, "pandas.read_csv as text", small_peer, at_most=3),
        slow_down("Read a CSV of 10 million edges", large, "pandas.read_csv as text", large_peer, at_most=3),
        Measurement("Read 10 million edges, against 1 million", growth, "about 10× (at most 15×)", large <= 15 * small),
    ]
