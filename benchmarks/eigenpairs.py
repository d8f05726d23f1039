"""100 eigenpairs, from the adjacency matrix, beside SciPy's `eigsh`: on hvor, and on the Voronoi mesh of 29,000 random
points in a 3:2:1 box. On hvor also beside PRIMME, and LOBPCG with a pyamg preconditioner. These two are asked only for
the top of the spectrum, to a residual of 1e-5, which is their easier problem with the same answer here. Each runs in
its own process, and is stopped when it has taken 20 times as long as Walkscope.

On the simulated cells, scanpy's `diffmap` and Walkscope solve the same matrix, with scanpy's correction for density.
scanpy solves to the precision of float64 and returns float32. So Walkscope is also timed in float64, to a residual
that rounding to float32 hides. The residuals shown are the largest ‖Sv − λv‖ of the pairs as they are returned.

The fields on the simulated tracing start at one node or at all, at 25 times from 10 to 10¹², with the stored pairs. The
first also plans the factors.

The kernel's traffic counts what one step must move without a cache: the matrix, one panel read, and one read and
written. The machine's is an in-place NumPy addition of two 400 MB arrays, counted likewise. Both use every core.
"""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from unittest.mock import patch

import numpy as np
from scipy.sparse import csr_matrix, diags_array, eye_array
from scipy.sparse.linalg import lobpcg

from benchmarks.harness import Measurement, speed_up, timed
from benchmarks.peers import PAIRS, eigsh_baseline, hvor, symmetrised, timed_eigsh
from benchmarks.shapes import SHAPES
from walkscope.arrays import Array, Sparse
from walkscope.edge_lists import edge_matrix
from walkscope.generators import voronoi
from walkscope.settings import settings
from walkscope.walk import iteration
from walkscope.walk.field import Walk
from walkscope.walk.filters import PolynomialFilter
from walkscope.walk.kernels import zero_panels
from walkscope.walk.operator import walk_operator
from walkscope.walk.spectrum import Spectrum, compute_spectrum

PEER_RESIDUAL, HIDDEN_RESIDUAL = 1e-5, 5e-9
PATIENCE = 20
BOX_POINTS = 29_000
DIFFUSION_PAIRS = (15, PAIRS)
FIELD_SECONDS = 2
KERNEL_STEPS = 56
STREAM_VALUES = 50_000_000


def with_primme(matrix: Sparse) -> Array:
    import primme

    return primme.eigsh(csr_matrix(matrix), PAIRS, which="LA", tol=PEER_RESIDUAL)[0]


def with_lobpcg(matrix: Sparse) -> Array:
    import pyamg

    shift = 1e-5  # makes the Laplacian definite, for the preconditioner
    laplacian = csr_matrix((1 + shift) * eye_array(matrix.shape[0]) - matrix)
    laplacian.indices, laplacian.indptr = laplacian.indices.astype(np.int32), laplacian.indptr.astype(np.int32)
    preconditioner = pyamg.smoothed_aggregation_solver(laplacian).aspreconditioner()
    start = np.random.default_rng(0).standard_normal((matrix.shape[0], PAIRS))
    return 1 + shift - lobpcg(laplacian, start, M=preconditioner, tol=PEER_RESIDUAL, maxiter=500, largest=False)[0]


def timed_peer(solver: Callable[[Sparse], Array], matrix: Sparse) -> tuple[float, Array]:
    return timed(lambda: solver(matrix))


def against_peer(name: str, module: str, solver: Callable[[Sparse], Array], ours: float, exact: Array) -> Measurement:
    work, target = f"{PAIRS} eigenpairs of hvor, against {name}", f"ahead of {name}"
    if find_spec(module) is None:
        return Measurement(work, f"not run: {module} is not installed", target, None)
    limit = PATIENCE * ours
    with multiprocessing.get_context("spawn").Pool(1, import_module, [module]) as pool:
        pool.apply(timed_peer, (abs, eye_array(1)))  # The process starts before the clock does.
        try:
            theirs, values = pool.apply_async(timed_peer, (solver, symmetrised(hvor().adjacency))).get(limit)
        except multiprocessing.TimeoutError:
            measured = f"over {PATIENCE}× faster ({ours:.3g} s; {name} was stopped after {limit:.3g} s)"
            return Measurement(work, measured, target, True)
    error = np.abs(np.sort(values) - np.sort(exact)).max()
    measured = f"{theirs / ours:.1f}× faster ({ours:.3g} s against {theirs:.3g} s; its eigenvalues within {error:.0e})"
    return Measurement(work, measured, target, ours < theirs)


def box_mesh() -> Sparse:
    positions, edges = voronoi.voronoi_mesh(np.random.default_rng(0).random((BOX_POINTS, 3)) * [3, 2, 1])
    return edge_matrix(len(positions), np.vstack([edges, edges[:, ::-1]]).astype(np.int32))


def against_eigsh(title: str, adjacency: Sparse, theirs: float, exact: Array) -> tuple[float, list[Measurement]]:
    ours, spectrum = timed(lambda: compute_spectrum(adjacency, PAIRS), repeats=3)
    error = float(np.abs(spectrum.values - exact).max())
    return ours, [
        speed_up(f"{PAIRS} eigenpairs of {title}", ours, "`eigsh(S, k=100)`", theirs, at_least=100),
        Measurement("Their eigenvalues, against `eigsh`'s", f"within {error:.1e}", "within 1e-7", error < 1e-7),
    ]


def against_scanpy(adjacency: Sparse, pairs: int) -> list[Measurement]:
    work, target = f"{pairs} eigenpairs of cells, against scanpy's `diffmap`", "ahead of scanpy"
    if find_spec("scanpy") is None:
        return [Measurement(work, "not run: scanpy is not installed", target, None)]
    import scanpy

    cells = scanpy.AnnData(shape=(adjacency.shape[0], 1))
    cells.obsp["connectivities"] = cells.obsp["distances"] = csr_matrix(adjacency)
    cells.uns["neighbors"] = {
        "connectivities_key": "connectivities",
        "distances_key": "distances",
        "params": {"n_neighbors": 15},
    }
    theirs = timed(lambda: scanpy.tl.diffmap(cells, pairs))[0]

    def corrected() -> Sparse:
        scale = diags_array(1 / adjacency.sum(axis=1))
        return (scale @ adjacency @ scale).tocsr()

    def residual(values: Array, vectors: Array) -> float:
        exact = vectors.astype(np.float64)
        return float(np.linalg.norm(symmetrised(corrected()) @ exact - exact * values, axis=0).max())

    def row(title: str, goal: str, most_residual: float) -> Measurement:
        ours, found = timed(lambda: compute_spectrum(corrected(), pairs), repeats=2)
        reached = residual(found.values, found.vectors)
        measured = (
            f"{theirs / ours:.1f}× faster ({ours:.3g} s against {theirs:.3g} s); "
            f"residual {reached:.1e} against {their_residual:.1e}"
        )
        return Measurement(title, measured, goal, ours < theirs and reached <= most_residual)

    their_residual = residual(cells.uns["diffmap_evals"], cells.obsm["X_diffmap"])
    usual = row(work, target, np.inf)
    with patch.multiple(iteration, LARGEST_RESIDUAL=HIDDEN_RESIDUAL, SINGLE_FLOOR=0.1):
        return [usual, row("The same in float64", f"{target}, with no larger residual", their_residual)]


def on_shape(title: str) -> list[Measurement]:
    adjacency = SHAPES[title]().adjacency
    seconds, spectrum = timed(lambda: compute_spectrum(adjacency))
    measured = f"{seconds:.3g} s; largest residual {spectrum.residuals.max():.1e}"
    pairs = Measurement(f"{len(spectrum.values)} eigenpairs of {title}", measured, "recorded", None)
    return [pairs, *(fields(title, adjacency, spectrum) if title.startswith("tracing") else [])]


def fields(title: str, adjacency: Sparse, spectrum: Spectrum) -> list[Measurement]:
    walk, start = Walk(adjacency, spectrum), adjacency.shape[0] // 2
    times = np.geomspace(10**12, 10, 25).round().astype(np.int64).tolist()
    seconds, t = max(
        (timed(partial(walk.field, start if place % 3 else None, t))[0], t) for place, t in enumerate(times)
    )
    animation, frames = timed(lambda: sum(1 for _ in walk.frames(start, walk.frame_times(start))))
    target = f"within {FIELD_SECONDS} s"
    return [
        Measurement(f"The slowest field on {title}", f"{seconds:.2f} s, at t = {t:,}", target, seconds < FIELD_SECONDS),
        Measurement(
            f"All {frames} frames of an animation there", f"{animation:.2f} s", target, animation < FIELD_SECONDS
        ),
    ]


def compile_kernels() -> None:
    compute_spectrum(voronoi.hvor(3_000).adjacency, 10)
    links = np.ones(29_999)
    chain = diags_array([links, links], offsets=[-1, 1]).tocsr()
    Walk(chain, compute_spectrum(chain, 10)).field(0, 10**9)


def kernel_bandwidth(adjacency: Sparse) -> Measurement:
    threads = settings().threads
    operator = walk_operator(adjacency, np.arange(adjacency.shape[0]))
    growth = PolynomialFilter(operator, 1.0)
    panels = zero_panels(2 * threads, operator.size, np.float32)
    panels[:] = np.random.default_rng(0).random(panels.shape[1:], np.float32)
    streams = np.ones((threads, 2, STREAM_VALUES))

    def step(number: int) -> None:
        growth.advance(panels[2 * number], panels[2 * number + 1], 0, KERNEL_STEPS)

    def stream(pair: Array) -> None:
        pair[0] += pair[1]

    with ThreadPoolExecutor(threads) as pool:
        kernel_seconds = timed(lambda: list(pool.map(step, range(threads))), repeats=5)[0]
        stream_seconds = timed(lambda: list(pool.map(stream, streams)), repeats=5)[0]
    step_bytes = 3 * panels[0].nbytes + sum(array.nbytes for array in operator.single)
    kernel, machine = threads * KERNEL_STEPS * step_bytes / kernel_seconds, 1.5 * streams.nbytes / stream_seconds
    measured = f"{kernel / 1e9:.0f} GB/s, {kernel / machine:.0%} of the memory's {machine / 1e9:.0f} GB/s"
    return Measurement("The filter's kernel; over 100% comes from reuse in the cache", measured, "recorded", None)


def run() -> list[Measurement]:
    compile_kernels()
    adjacency, box = hvor().adjacency, box_mesh()
    theirs, exact = eigsh_baseline()
    ours, rows = against_eigsh("hvor", adjacency, theirs, exact)
    return [
        *rows,
        against_peer("PRIMME", "primme", with_primme, ours, exact),
        against_peer("LOBPCG with pyamg", "pyamg", with_lobpcg, ours, exact),
        *against_eigsh("the mesh in a box", box, *timed_eigsh(box))[1],
        *(row for pairs in DIFFUSION_PAIRS for row in against_scanpy(SHAPES["cells 100000"]().adjacency, pairs)),
        *(row for title in SHAPES for row in on_shape(title)),
        kernel_bandwidth(adjacency),
    ]
