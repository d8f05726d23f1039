"""The slowest modes of the walk, and its relaxation time (Song et al.)."""

import math
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array, Sparse
from walkscope.errors import ConvergenceError, InputError, LimitError
from walkscope.network import component_labels
from walkscope.progress import Progress, silent
from walkscope.settings import settings
from walkscope.walk.lanczos import Lanczos
from walkscope.walk.operator import Operator, two_sides, walk_operator
from walkscope.walk.subspace import Eigenpairs, block_width, largest_eigenpairs

DENSE_NODES = 800
# So many pairs reach both ends of the spectrum wherever both are near ±1, and cost no more than one pair.
FEWEST_SOLVED = 7
SMALLEST_GAP = 1e-13


@dataclass(frozen=True, eq=False)
class SlowModes:
    """The eigenpairs of largest magnitude of S = D^-½ A D^-½, on some of the nodes."""

    nodes: Array
    """Their numbers, rising."""
    values: Array
    """float64, by falling magnitude."""
    vectors: Array
    """Orthonormal float32 columns, with a row for each of the nodes."""
    omitted: float
    """The largest magnitude among the eigenvalues not kept, or 0 when all are."""

    def steps_until_omitted(self, share: float) -> float:
        """The time after which every omitted mode has fallen to this share of its start."""
        if self.omitted >= 1:
            return math.inf
        return math.ceil(math.log(share) / math.log(max(self.omitted, 1e-300)))


@dataclass(frozen=True, eq=False)
class Spectrum(SlowModes):
    """Those of the largest component, of which the first is exactly 1 and √π. T = D⁻¹A = D^-½ V Λ Vᵀ D^½."""

    residuals: Array
    """‖Sv − λv‖ for each pair, as the solver ended."""
    relaxation_time: float
    """τ = 1 / (1 − λ₁), with λ₁ the largest eigenvalue below 1, whether it is kept or not."""
    lambda_min: float
    """The lowest eigenvalue, whether it is kept or not. It is −1 when the component is bipartite."""


def compute_spectrum(
    adjacency: Sparse, k: int | None = None, *, seed: int = 0, progress: Progress = silent
) -> Spectrum:
    """The k eigenpairs of largest magnitude, or all of them if the largest component has fewer nodes."""
    k = settings().eigenpairs if k is None else k
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"The number of eigenpairs must be a whole number, 1 or more, not {k!r}.")
    nodes = np.flatnonzero(component_labels(adjacency) == 0)
    if len(nodes) < 2:
        raise InputError("The network has no edges, so there is no walk on it.")
    k = min(int(k), len(nodes))
    solved = max(k, FEWEST_SOLVED)
    dense = len(nodes) <= max(DENSE_NODES, 3 * block_width(solved))
    _check_memory(len(nodes), k, 32 * len(nodes) if dense else 4 * (block_width(solved) + k))

    operator = walk_operator(adjacency, nodes)
    known = _known_vectors(operator)
    # One BLAS thread, because its rounding picks the basis of a repeated eigenvalue. The solver has its own threads.
    with threadpool_limits(1, user_api="blas"):
        pairs, second, lowest = _dense(operator, k) if dense else _iterate(operator, solved, known, seed, progress)
    if 1 - second < SMALLEST_GAP:
        raise ConvergenceError(
            "Parts of this network hang together by edges so weak that its relaxation time cannot be computed "
            f"(it is over {1 / SMALLEST_GAP:.0e} steps). Turn the weights off, or remove the weakest edges."
        )

    exact = min(k, len(known))
    pairs.values[:exact], pairs.residuals[:exact] = [1, -1][:exact], 0
    pairs.vectors[:, :exact] = known[:exact, operator.rows].T
    progress(1)
    return Spectrum(
        nodes=nodes,
        values=np.clip(pairs.values[:k], -1, 1),
        vectors=np.ascontiguousarray(pairs.vectors[:, :k]),
        residuals=pairs.residuals[:k],
        relaxation_time=1 / (1 - second),
        lambda_min=-1.0 if len(known) == 2 else max(lowest, -1.0),
        omitted=1.0 if k < len(known) else float(np.abs(pairs.values[k:]).max(initial=pairs.omitted)),
    )


def _check_memory(size: int, k: int, bytes_per_node: int) -> None:
    limit = settings().max_spectrum_bytes
    if size * bytes_per_node > limit:
        raise LimitError(
            f"{k:,} eigenpairs of {size:,} nodes need about {size * bytes_per_node / 1e9:.3g} GB, and the limit is "
            f"{limit / 1e9:.3g} GB. Ask for fewer, or raise WALKSCOPE_MAX_SPECTRUM_BYTES."
        )


def _known_vectors(operator: Operator) -> Array:
    """As rows: √π for the eigenvalue 1, and on a bipartite network √π with one side negated, for −1."""
    stationary = operator.roots / np.linalg.norm(operator.roots)
    sides = two_sides(operator.matrix)
    return np.array([stationary] if sides is None else [stationary, sides * stationary])


def _dense(operator: Operator, k: int) -> tuple[Eigenpairs, float, float]:
    values, vectors = np.linalg.eigh(operator.matrix.toarray())
    magnitudes = np.r_[np.abs(values[:-1]), np.inf]
    order = np.argsort(-magnitudes, kind="stable")
    kept = vectors[:, order[:k]]
    pairs = Eigenpairs(
        values=values[order[:k]],
        vectors=kept[operator.rows].astype(np.float32),
        residuals=np.linalg.norm(operator.matrix @ kept - kept * values[order[:k]], axis=0),
        omitted=float(magnitudes[order[k:]].max(initial=0)),
    )
    return pairs, float(values[-2]), float(values[0])


def _iterate(
    operator: Operator, count: int, known: Array, seed: int, progress: Progress
) -> tuple[Eigenpairs, float, float]:
    """The pairs, λ₁ and the lowest eigenvalue. An end that the pairs do not reach comes from Lanczos."""
    rng = np.random.default_rng(seed)
    lanczos = Lanczos(operator, known, rng)
    pairs = largest_eigenpairs(operator, count, known, lanczos, rng, progress)
    falling = np.sort(pairs.values)[::-1]
    second = falling[1] if falling[1] > 0 else lanczos.end(1)
    lowest = falling[-1] if falling[-1] < 0 else lanczos.end(-1)
    return pairs, float(second), float(lowest)
