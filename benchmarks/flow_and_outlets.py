"""Flow, and steps with an outlet, on `conduit`.

The flow has log-normal radii, and set pressures at the 50 nodes of each end of the mesh. Our time is the whole of
`solve_flow`. SciPy's `spsolve` gets the finished system in a process of its own, and is stopped when it has taken ten
times as long, so the ratio is then a lower bound.

The walks are prepared, as the server keeps them: with the 256 eigenpairs, and for one outlet with its mean times and
its own slow modes. A single outlet is the slowest case.
"""

import multiprocessing
import time
from multiprocessing.synchronize import Event

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.linalg import spsolve

from benchmarks.harness import Measurement, slow_down, speed_up, timed
from benchmarks.real_time import animation_seconds
from walkscope.arrays import Array, Sparse
from walkscope.generators.voronoi import conduit
from walkscope.network import Network
from walkscope.segments import Segments
from walkscope.walk.drainage import Drainage
from walkscope.walk.field import Walk
from walkscope.walk.flow import solve_flow
from walkscope.walk.spectrum import compute_spectrum
from walkscope.walk.vessels import segment_lengths, summed_matrix

ENDS, OUTLET, PATIENCE = 50, 5, 10


def solve_directly(matrix: Sparse, right: Array, begun: Event) -> None:
    begun.set()
    spsolve(matrix, right)


def of_flow(mesh: Network) -> list[Measurement]:
    assert mesh.positions is not None
    lengths, radii = segment_lengths(mesh), np.random.default_rng(0).lognormal(0, 0.3, mesh.n_edges)
    network = Network.of_segments(mesh.names, Segments(mesh.edges, lengths=lengths, radii=radii), False)
    along = np.argsort(mesh.positions[:, 0]).tolist()
    pressures = dict.fromkeys(along[:ENDS], 60.0) | dict.fromkeys(along[-ENDS:], 15.0)
    ours, flow = timed(lambda: solve_flow(network, pressures, {}, 3), repeats=2)

    conductances, free = (
        summed_matrix(mesh.edges, np.pi * radii**4 / (24 * lengths), mesh.n_nodes),
        np.sort(along[ENDS:-ENDS]),
    )
    matrix = (diags_array(conductances.sum(axis=1)) - conductances).tocsr()[free][:, free].tocsc()
    right = conductances[free][:, list(pressures)] @ np.array(list(pressures.values()))
    context = multiprocessing.get_context("spawn")
    peer = context.Process(target=solve_directly, args=(matrix, right, begun := context.Event()))
    peer.start()
    begun.wait()
    began = time.perf_counter()
    peer.join(PATIENCE * ours)
    theirs, name = time.perf_counter() - began, "`spsolve`, which was stopped" if peer.is_alive() else "`spsolve`"
    peer.kill()
    residual = np.abs(matrix @ flow.pressures[free] - right).sum() / flow.total
    return [
        speed_up("Every pressure and flow", ours, name, theirs, at_least=5),
        Measurement("The share of the inflow that is not conserved", f"{residual:.1e}", "recorded", None),
    ]


def of_outlet(mesh: Network) -> list[Measurement]:
    adjacency = mesh.adjacency
    eigenpairs, spectrum = timed(lambda: compute_spectrum(adjacency))
    plain, bare = animation_seconds(Walk(adjacency, spectrum)), Drainage(adjacency, [OUTLET])
    preparing, modes = timed(bare.slow_modes)
    draining = animation_seconds(Drainage(adjacency, [OUTLET], bare.mean_times, modes))
    once = f"{preparing / eigenpairs:.2f}× the time of the eigenpairs ({preparing:.3g} s)"
    return [
        slow_down("60 frames with an outlet", draining, "the plain walk", plain, at_most=3),
        Measurement("Preparing, once for each set of outlets", once, "recorded", None),
    ]


def run() -> list[Measurement]:
    mesh = conduit()
    return [*of_flow(mesh), *of_outlet(mesh)]
