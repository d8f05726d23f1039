"""An unbiased estimate of the diagonal of Z = (I − S)⁺, in which only a small part is left to chance.

For a node, let s be its unit vector less the part along √π, y = p(S) s a guess at Z s, and r = s − (I − S) y. Then

    Zₓₓ = 2 sᵀy − yᵀ (I − S) y + rᵀ W Wᵀ r + rᵀ R r.

The first two terms follow from the walk's early returns to the node, which are counted and also give the best p. The
third is that of the slow modes W. The last is drawn: random currents along the edges give potentials z whose covariance
is R (Spielman and Srivastava 2011), so it is the mean of (rᵀz)². The mean of K such squares has a relative standard
error of √(2/K), or a little less where a few edges carry most of it.
"""

import math
from functools import partial

import numpy as np

from walkscope.arrays import Array
from walkscope.centrality.solve_kernels import add_currents, count_returns
from walkscope.centrality.solves import Equations
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent
from walkscope.walk.kernels import LANES
from walkscope.walk.operator import Operator

AIMED_ERROR, LARGEST_ERROR = 0.0005, 0.005
"""Median relative errors. Probes stop at the first, or at the second once there are `USUAL_PANELS` of them."""
PILOT_PANELS, USUAL_PANELS = 4, 16
SOLVE_ERROR = 0.01
"""Against a mean of 1 for each of the n modes, and so far below the error of sampling."""
FLOAT32_GAP, ROUNDING = 1e-4, 1e-6
MOST_TERMS, SAMPLED_NODES, NODES_AT_ONCE = 6, 64, 8_192
_MEDIAN_OF_NORMAL = 0.6745


def probed_diagonal(equations: Equations, *, seed: int = 0, progress: Progress = silent) -> tuple[Array, Array, int]:
    """The estimate, its standard errors, and the number of probes."""
    operator, nodes = equations.operator, equations.operator.size
    # Counting may take about as long as the pilot's probes.
    terms = _affordable_terms(operator, LANES * equations.iterations(SOLVE_ERROR) * operator.matrix.nnz)
    batches = np.array_split(np.arange(nodes), -(-nodes // NODES_AT_ONCE))
    counted = spread(partial(_early_part, equations, terms), batches, portion(progress, 0, 0.15))
    known, weights = (np.concatenate(parts) for parts in zip(*counted, strict=True))
    for first in range(0, equations.modes.shape[1], LANES):
        known += _squares(equations, weights, np.ascontiguousarray(equations.modes[:, first : first + LANES]))

    probe = partial(_probe, equations.in_float32() if equations.gap > FLOAT32_GAP else equations, weights, seed)
    squares = np.sum(list(spread(probe, range(PILOT_PANELS), portion(progress, 0.15, 0.35))), axis=0)
    panels = _panels_needed(squares / (squares + PILOT_PANELS * LANES * known))
    for more in spread(probe, range(PILOT_PANELS, panels), portion(progress, 0.35, 1)):
        squares += more
    progress(1)
    probes = panels * LANES
    drawn = squares / probes
    errors = np.hypot(math.sqrt(2 / probes) * drawn, ROUNDING * known)
    return (known + drawn)[operator.rows], errors[operator.rows], probes


def _panels_needed(drawn_shares: Array) -> int:
    """While probes are few, the mean decides, so that a minority of uncertain nodes gets more of them."""

    def panels(share: float, error: float) -> int:
        return math.ceil(2 * (_MEDIAN_OF_NORMAL * share / error) ** 2 / LANES)

    aimed = min(panels(drawn_shares.mean(), AIMED_ERROR), USUAL_PANELS)
    return max(PILOT_PANELS, aimed, panels(float(np.median(drawn_shares)), LARGEST_ERROR))


def _affordable_terms(operator: Operator, most_work: float) -> int:
    """How many terms p may have. Each looks one hop farther around every node."""
    sample = np.random.default_rng(0).integers(operator.size, size=SAMPLED_NODES)
    for terms in range(1, MOST_TERMS):
        work = count_returns(operator.double, sample, np.empty((len(sample), 2 * terms + 2)))
        if work * operator.size / len(sample) > most_work:
            return terms
    return MOST_TERMS


def _early_part(equations: Equations, terms: int, rows: Array) -> tuple[Array, Array]:
    """The first two terms for these rows, and the weights q with r = Σ q[t] Sᵗ s."""
    returns = np.empty((len(rows), 2 * terms))
    count_returns(equations.operator.double, rows, returns)
    times = np.add.outer(np.arange(terms), np.arange(terms))
    energies, overlaps = (
        returns[:, times] - returns[:, times + 1],
        returns[:, :terms] - equations.root_pi[rows, None] ** 2,
    )
    # Any p is right. The ridge keeps it small where the powers of S give few new directions, as in a clique.
    p = np.linalg.solve(energies + 1e-7 * np.eye(terms), overlaps[:, :, None])[:, :, 0]
    known = 2 * np.einsum("it,it->i", p, overlaps) - np.einsum("is,ist,it->i", p, energies, p)
    return known, -np.diff(p, prepend=1, append=0)


def _probe(equations: Equations, weights: Array, seed: int, number: int) -> Array:
    operator, sources = equations.operator, equations.panel()
    signs = np.random.default_rng([seed, number]).integers(2**LANES, size=operator.matrix.nnz // 2, dtype=np.uint16)
    currents = np.zeros(sources.shape)
    add_currents(operator.double, operator.roots, signs, currents)
    sources[:] = currents / operator.roots[:, None]
    return _squares(equations, weights, equations.solve_rest(sources, SOLVE_ERROR))


def _squares(equations: Equations, weights: Array, panel: Array) -> Array:
    """Σ (rᵀz)² over the panel's columns z, for every node's r."""
    total, field, following = weights[:, :1] * panel, panel.copy(), np.zeros_like(panel)
    for weight in weights.T[1:]:
        equations.step(field, following)
        total += weight[:, None] * following
        field, following = following, field
    return np.einsum("ij,ij->i", total, total)
