"""The 60 frames of an animation in real time, from a new start node.

On vesselvio our time holds everything from the network to the last frame. SciPy's `expm_multiply` goes from each frame
to the next, and is stopped after the frame in which it passes 25 s, so the ratio is a lower bound.

On `conduit` the walks are prepared, as the server keeps them. Preparing is τ and the factors for crawl or diffusion,
and the 256 eigenpairs for steps. The memory is that of a new process that builds the mesh, prepares and animates.
"""

import sys
import time
from collections import deque
from pathlib import Path

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.linalg import expm_multiply

from benchmarks.harness import Measurement, memory, run_process, slow_down, speed_up, timed
from walkscope.arrays import Array
from walkscope.generators.voronoi import conduit
from walkscope.network import Network
from walkscope.readers.read import read_network
from walkscope.walk.field import Walk
from walkscope.walk.medium import Motion, medium_of
from walkscope.walk.model import WalkModel
from walkscope.walk.spectrum import compute_spectrum
from walkscope.walk.timed import TimedWalk

VESSELS = Path(__file__).resolve().parents[2] / "shared" / "data" / "spatial" / "vesselvio_edges.csv"
START, PEER_SECONDS = 1_000, 25


def animation_seconds(walk: WalkModel) -> float:
    times = walk.frame_times(START)
    deque(walk.frames(0, times[:3]), maxlen=0)
    return timed(lambda: deque(walk.frames(START, times), maxlen=0), repeats=3)[0]


def prepared_walk(network: Network, motion: Motion) -> TimedWalk:
    medium = medium_of(network, motion)
    return TimedWalk(medium, prepared=TimedWalk(medium).prepare())


def on_vessels() -> list[Measurement]:
    network = read_network(VESSELS).network

    def animate() -> tuple[Array, list[Array]]:
        walk = TimedWalk(medium_of(network, "diffusion"))
        times = walk.frame_times(START)
        return times, list(walk.frames(START, times))

    ours, (times, frames) = timed(animate, repeats=3)
    medium = medium_of(network, "diffusion")
    laplacian = diags_array(medium.conductances.sum(axis=1)) - medium.conductances
    generator = (-laplacian @ diags_array(1 / medium.capacities)).tocsr()
    field, errors, began = frames[0], [0.0], time.perf_counter()
    while len(errors) < len(times) and time.perf_counter() - began < PEER_SECONDS:
        field = expm_multiply(generator * (times[len(errors)] - times[len(errors) - 1]), field)
        errors.append(np.abs(field - frames[len(errors)]).sum())
    theirs, peer = time.perf_counter() - began, f"`expm_multiply`, which reached frame {len(errors)}"
    return [
        speed_up(f"{len(times)} frames of diffusion on vesselvio", ours, peer, theirs, at_least=100),
        Measurement("The worst L1 difference from those", f"{max(errors):.1e}", "under 1e-4", bool(max(errors) < 1e-4)),
    ]


def on_conduit(nodes: int | None = None) -> list[Measurement]:
    network = conduit(nodes)
    compute_spectrum(conduit(2_000).adjacency, 8)
    plain, spectrum = timed(lambda: compute_spectrum(network.adjacency))
    steps, rows = animation_seconds(Walk(network.adjacency, spectrum)), []
    motions: tuple[Motion, ...] = ("crawl", "diffusion")
    for motion in motions:
        preparing, walk = timed(lambda motion=motion: prepared_walk(network, motion))  # type: ignore[misc]
        rows += [
            slow_down(f"60 frames of {motion} on `conduit`", animation_seconds(walk), "steps", steps, at_most=3),
            slow_down(f"Preparing {motion}", preparing, "the eigenpairs", plain, at_most=2),
        ]
    peak = run_process([sys.executable, "-m", "benchmarks.real_time", str(network.n_nodes)])[1]
    return [*rows, memory("Preparing and animating diffusion: peak memory", peak, under_gb=3)]


def run() -> list[Measurement]:
    return [*on_vessels(), *on_conduit()]


if __name__ == "__main__":
    animation_seconds(prepared_walk(conduit(int(sys.argv[1])), "diffusion"))
