"""Mean entry and exit probabilities of communities over time (Song et al.), within the largest component.

⟨p_in⟩ is the mean of p(l, t | m) over l in C and m outside it, and ⟨p_out⟩ that of p(m, t | l). Both follow from two
sums: staying = 1_Cᵀ Tᵗ 1_C, and arriving = 1ᵀ Tᵗ 1_C. Their Chebyshev moments give early times exactly, and the stored
eigenpairs give the rest. On a thin network, the long span between the two comes from `resolvent`.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from walkscope.arrays import Array, Sparse
from walkscope.communities.measures import checked_labels
from walkscope.communities.resolvent import cheaper_factoriser, contour, resolvent_sums
from walkscope.errors import InputError, LimitError
from walkscope.parallel import spread
from walkscope.progress import Progress, portion, silent
from walkscope.settings import settings
from walkscope.walk.field import log_times, mixing_steps
from walkscope.walk.kernels import LANES, lane_moments, zero_panels
from walkscope.walk.operator import Operator, walk_operator
from walkscope.walk.series import checked_times, power_coefficients
from walkscope.walk.spectrum import Spectrum

ERROR = 1e-6
EARLIEST_HANDOVER = 64
MOST_MOMENTS = 200_000
CURVE_POINTS = 80
CHUNK_ROWS = 16_384
PANEL_WORK, PLANNING_WORK = 2, 2e9
"""A panel's product counts as this many of one vector. Factors are not thought of below this work in all."""


@dataclass(frozen=True)
class Heterogeneity:
    """The greatest standard deviation across communities, max_t SD_C, and the time at which it is reached."""

    sd_in: float
    sd_out: float
    t_in: float
    t_out: float
    n_nodes: int

    @property
    def scaled_in(self) -> float:
        """n · SD. The probabilities fall as 1/n, so this is what compares across sizes."""
        return self.n_nodes * self.sd_in

    @property
    def scaled_out(self) -> float:
        return self.n_nodes * self.sd_out


@dataclass(frozen=True, eq=False)
class Crossing:
    sizes: Array
    """Each community's nodes within the largest component."""
    moments: Array
    """(2, degree + 1, k): staying and arriving, with T_m(T) in place of Tᵗ."""
    modes: Array
    """(2, eigenpairs, k): each mode's part in staying and arriving."""
    values: Array
    scales: Array
    """The nodes in the largest component, the last time before the eigenpairs serve, and τ."""
    poles: Array | None = None
    """If there are any, the moments serve only until EARLIEST_HANDOVER, and Re Σ residue · poleᵗ after that."""
    residues: Array | None = None

    def at(self, times: ArrayLike) -> tuple[Array, Array]:
        """⟨p_in⟩ and ⟨p_out⟩, each (times, k). NaN for a community that holds none of the component, or all of it."""
        n_nodes, handover, _ = self.scales
        steps = checked_times(times)
        staying, arriving = self.values ** steps[:, None] @ self.modes
        for row in np.flatnonzero(steps <= handover):
            if self.poles is not None and steps[row] > EARLIEST_HANDOVER:
                staying[row], arriving[row] = (self.poles ** steps[row] @ self.residues).real
                continue
            coefficients = power_coefficients(int(steps[row]), ERROR)
            staying[row], arriving[row] = coefficients @ self.moments[:, : len(coefficients)]
        entering, leaving = mean_probabilities(staying, arriving, self.sizes, n_nodes)
        moved = steps[:, None] > 0
        return entering * moved, leaving * moved

    @property
    def relaxation_time(self) -> float:
        return float(self.scales[2])

    def times(self) -> Array:
        """Log-spaced times from the first step until the walk has mixed; even, if the curves would otherwise zigzag."""
        n_nodes, _, relaxation_time = self.scales
        last = mixing_steps(relaxation_time, int(n_nodes))
        return log_times(last, CURVE_POINTS, even=bool(self.values.min() < -0.99))[1:]

    def heterogeneity(self) -> Heterogeneity:
        return greatest_spread(self.times(), *self.at(self.times()), int(self.scales[0]))


def mean_probabilities(staying: Array, arriving: Array, sizes: Array, n_nodes: float) -> tuple[Array, Array]:
    pairs = sizes * (float(n_nodes) - sizes)
    pairs[pairs == 0] = np.nan
    return np.maximum(arriving - staying, 0) / pairs, np.maximum(sizes - staying, 0) / pairs


def greatest_spread(times: Array, entering: Array, leaving: Array, n_nodes: int) -> Heterogeneity:
    measured = np.isfinite(entering[0])
    if measured.sum() < 2:
        raise InputError("Heterogeneity needs at least two communities in the network's largest piece.")
    sd_in, sd_out = entering[:, measured].std(axis=1), leaving[:, measured].std(axis=1)
    peaks = times[sd_in.argmax()].item(), times[sd_out.argmax()].item()
    return Heterogeneity(float(sd_in.max()), float(sd_out.max()), *peaks, n_nodes)


def compute_crossing(adjacency: Sparse, spectrum: Spectrum, labels: Array, *, progress: Progress = silent) -> Crossing:
    labels = checked_labels(adjacency, labels)
    count = int(labels.max()) + 1
    operator = walk_operator(adjacency, spectrum.nodes)
    sizes = np.bincount(labels[spectrum.nodes] + 1, minlength=count + 1)[1:]
    present = np.flatnonzero(sizes)
    if len(present) > settings().max_communities:
        raise LimitError(f"Entry and exit probabilities take at most {settings().max_communities:,} communities.")

    # Unequal strengths magnify the omitted modes, by ‖1/√d‖ ‖√d‖ / n.
    unevenness = np.linalg.norm(operator.roots) * np.linalg.norm(1 / operator.roots) / operator.size
    handover = max(EARLIEST_HANDOVER, spectrum.steps_until_omitted(ERROR / unevenness))
    groups = [present[first : first + LANES] for first in range(0, len(present), LANES)]
    products = math.sqrt(2 * handover * math.log(4 / ERROR))
    work = products * (len(groups) + 1) * PANEL_WORK * (operator.matrix.nnz + operator.size)
    poles = residues = None
    if work > PLANNING_WORK and (thin := cheaper_factoriser(operator, work, EARLIEST_HANDOVER, handover)):
        poles, weights = contour(EARLIEST_HANDOVER, handover)
        sums = resolvent_sums(thin, labels[thin.operator.nodes], count, poles, portion(progress, 0, 0.7))
        residues, progress = weights[:, None] * sums, portion(progress, 0.7, 1)
    elif products > MOST_MOMENTS:
        raise LimitError(
            f"The {len(spectrum.values):,} stored eigenpairs leave out modes that hardly fade, so entry and exit "
            "probabilities would take too long. Compute more eigenpairs, or turn the weights off."
        )
    length = len(power_coefficients(int(handover) if poles is None else EARLIEST_HANDOVER, ERROR))

    moments = np.zeros((2, length, count))
    found = spread(partial(_moments, operator, labels[operator.nodes], count, length), [None, *groups], progress)
    moments[1] = next(found)
    for staying in found:
        moments[0] += staying
    modes = _modes(spectrum, operator.roots[operator.rows], labels[spectrum.nodes], count)
    scales = np.array([operator.size, handover, spectrum.relaxation_time])
    return Crossing(sizes, moments, modes, spectrum.values, scales, poles, residues)


def _moments(operator: Operator, labels: Array, count: int, length: int, group: Array | None) -> Array:
    """(length, count) moments: of staying for up to 16 communities, one to a lane, or of arriving for all (None)."""
    current, previous = zero_panels(2, operator.size, np.float64)
    if group is None:
        rows = np.flatnonzero(labels >= 0)
        lanes, weights = np.zeros(len(rows), np.int64), operator.roots[rows]
        current[:, 0] = 1 / operator.roots
    else:
        rows = np.flatnonzero(np.isin(labels, group))
        lanes, weights = np.searchsorted(group, labels[rows]), 1 / operator.roots[rows]
        current[rows, lanes] = operator.roots[rows]
    moments = np.zeros((length, count))
    probes = (rows * LANES + lanes, weights, labels[rows].astype(np.int64), np.searchsorted(rows, operator.tiles))
    lane_moments(operator.double, operator.tiles, operator.depth(current), current, previous, probes, moments)
    return moments


def _modes(spectrum: Spectrum, roots: Array, labels: Array, count: int) -> Array:
    """Σ_C ψ · Σ_C φ and Σ ψ · Σ_C φ for each mode, with ψ = v / √d and φ = v √d."""
    right, left = np.zeros((2, count + 1, len(spectrum.values)))
    for start in range(0, len(roots), CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        vectors, size = spectrum.vectors[rows].astype(np.float64), len(roots[rows])
        members = csr_array((np.ones(size), (labels[rows] + 1, np.arange(size))), shape=(count + 1, size))
        right += (members / roots[rows]) @ vectors
        left += (members * roots[rows]) @ vectors
    return np.array([(right * left)[1:].T, (right.sum(axis=0) * left)[1:].T])
