"""Crawl and diffusion have one form: dp/dt = −L M⁻¹ p, with conductances in L and the nodes' capacities in M.

H = M^-½ L M^-½ is symmetric. Its eigenvalues are rates μ, the stationary field is m / Σm, and τ = 1/μ₁. Everything here
is for a speed or a diffusivity of 1: any other only divides the times.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError
from walkscope.network import Network, component_labels
from walkscope.progress import Progress, portion, silent
from walkscope.walk.operator import strengths
from walkscope.walk.solver import Laplacian
from walkscope.walk.vessels import segment_lengths, segment_volumes, summed_at_nodes, summed_matrix

Motion: TypeAlias = Literal["crawl", "diffusion"]
DENSE_NODES = 200


@dataclass(frozen=True, eq=False)
class Medium:
    conductances: Sparse
    capacities: Array
    """1 at an isolated node, which keeps its walkers."""

    @cached_property
    def pieces(self) -> Array:
        return component_labels(self.conductances)

    @cached_property
    def hop_time(self) -> float:
        """How long a walker waits at a typical node."""
        totals = strengths(self.conductances)
        return float(np.median(self.capacities[totals > 0] / totals[totals > 0]))

    def among(self, nodes: Array) -> "Medium":
        """These nodes in this order, and the segments between them."""
        return Medium(self.conductances[nodes][:, nodes].sorted_indices(), self.capacities[nodes])


@dataclass(frozen=True, eq=False)
class Modes:
    """The slowest modes of the largest component, without the stationary one."""

    nodes: Array
    rates: Array
    """Rising."""
    vectors: Array
    """Orthonormal float32 eigenvectors of H as columns, with a row for each of the nodes."""

    @property
    def relaxation_time(self) -> float:
        return float(1 / self.rates[0])


def medium_of(network: Network, motion: Motion) -> Medium:
    """Crawl has c = w and m = Σ wℓ. Diffusion has c = πr²/ℓ and m = ½ Σ πr²ℓ, with equal radii if there are none."""
    if not network.n_edges:
        raise InputError("The network has no edges, so there is no walk on it.")
    segments, lengths = network.segments, segment_lengths(network)
    if motion == "crawl":
        conductances = np.ones(len(lengths)) if segments.weights is None else segments.weights
        shares = conductances * lengths
    else:
        volumes = lengths if segments.radii is None else segment_volumes(network)
        conductances, shares = volumes / lengths**2, volumes / 2
    capacities = summed_at_nodes(segments.ends, shares, network.n_nodes)
    capacities[capacities == 0] = 1
    return Medium(summed_matrix(segments.ends, conductances, network.n_nodes), capacities)


def slowest_modes(medium: Medium, count: int, *, piece: int = 0, progress: Progress = silent) -> Modes:
    """As the largest eigenvalues of H⁺, which the shortest segments do not disturb as they would those of H."""
    nodes = np.flatnonzero(medium.pieces == piece)
    size, part = len(nodes), medium.among(nodes)
    count, roots, totals = min(count, size - 1), np.sqrt(part.capacities), strengths(part.conductances)
    stationary = roots / np.linalg.norm(roots)
    ground = np.where(np.arange(size) == totals.argmax(), totals, 0)
    solve = Laplacian(part.conductances).solver(ground, progress=portion(progress, 0, 0.4))

    def inverse(vector: Array) -> Array:
        result = roots * solve(roots * (vector - stationary * (stationary @ vector)))
        return result - stationary * (stationary @ result)

    # One BLAS thread, because its rounding picks the basis of a repeated eigenvalue.
    with threadpool_limits(1, user_api="blas"):
        if size <= max(DENSE_NODES, 4 * count):
            times, vectors = np.linalg.eigh([inverse(unit) for unit in np.eye(size)])
        else:
            operator = LinearOperator((size, size), inverse, dtype=np.float64)
            times, vectors = eigsh(operator, count, which="LA", v0=np.random.default_rng(0).random(size), tol=1e-9)
    slowest = np.argsort(-times)[:count]
    rates = 1 / np.maximum(times[slowest], 1e-16 * times.max())
    return Modes(nodes, rates, np.ascontiguousarray(vectors[:, slowest], dtype=np.float32))
