"""The eigenpairs of largest magnitude, by whichever filter is forecast to be less work.

Polynomials serve most networks. On a long thin one the wanted eigenvalues crowd at ±1, and each end of the spectrum is
found by shift-invert. The two ends of a bipartite network mirror each other, so one serves for both.
"""

import math
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from walkscope.arrays import Array
from walkscope.progress import Progress, portion
from walkscope.settings import settings
from walkscope.walk.basis import CHUNK_ROWS, Basis, Ritz
from walkscope.walk.iteration import DOUBLE_FLOOR, HOPELESS_DEGREE, ByInverses, ByPolynomials, Crowded, plain_degree
from walkscope.walk.kernels import LANES
from walkscope.walk.lanczos import Lanczos
from walkscope.walk.operator import Operator
from walkscope.walk.thin import Factoriser, Forecast

INVERT_BELOW_GAP = 1e-3
# What shift-invert needs in all: solves for each vector, and factorisations.
SOLVES, FACTORISATIONS = 16, 12
# The cost of an entry in one float32 lane of a panel, beside that in a lone vector.
LANE_WORK = 0.1
# The work that factors may always take, and that which they may take where polynomials would not converge.
FREE_WORK, MOST_WORK = 2e9, 2e12
# 1 − |λ| grows as this power of its rank, between a chain's 2 and a mesh's 2/3.
GAP_POWER = 1.4
# A count of the eigenvalues within a gap may exceed the number wanted by this factor.
SPARE = 1.04


@dataclass(frozen=True)
class Eigenpairs:
    values: Array
    vectors: Array
    residuals: Array
    omitted: float
    """The magnitude of the next eigenvalue."""


def block_width(count: int) -> int:
    return LANES * math.ceil(max(1.3 * count, count + 24) / LANES)


def largest_eigenpairs(
    operator: Operator, count: int, known: Array, lanczos: Lanczos, rng: np.random.Generator, progress: Progress
) -> Eigenpairs:
    """`count` pairs, the `known` ones (rows, for 1 and then −1) among them. Rows are in node order."""
    forecast, width, reached = Forecast(operator), block_width(count), 0.0

    def is_crowded(cutoff: float) -> bool:
        products = plain_degree(cutoff) * width * LANE_WORK * (operator.matrix.nnz + 2 * operator.size)
        allowed = MOST_WORK if plain_degree(cutoff) > HOPELESS_DEGREE else FREE_WORK
        return 1 - cutoff < INVERT_BELOW_GAP and forecast.favours_factors(
            max(products, allowed), solves=SOLVES * width * 2 * LANE_WORK, factorisations=FACTORISATIONS
        )

    def note(fraction: float) -> None:
        nonlocal reached
        progress(reached := fraction)

    def by_polynomials() -> Eigenpairs:
        # A cutoff a little too low lets the whole block grow, and so gives a good cutoff for the next round.
        survey = lanczos.largest(round(1.1 * (width - len(known))))
        if len(known) == 1 and lanczos.end_so_far(-1) > -survey[count]:
            pool.submit(lanczos.end, -1)  # The pairs will not reach the lower end, so it is sought beside them.
        basis = Basis(operator, width, known, rng, pool, np.float32)
        ritz = ByPolynomials(operator, is_crowded, basis, count + 1, len(known), survey).run(note)
        return _first(count, np.abs(ritz.values), ritz, basis, operator)

    with ThreadPoolExecutor(settings().threads) as pool:
        if not is_crowded(lanczos.glimpse(width)):
            with suppress(Crowded):
                return by_polynomials()
        known = known[:, operator.rows[forecast.factoriser.operator.places]]
        return _by_inverses(forecast.factoriser, count, known, rng, pool, portion(progress, reached, 1))


def _first(count: int, scores: Array, ritz: Ritz, basis: Basis, operator: Operator) -> Eigenpairs:
    order = np.argsort(-scores, kind="stable")
    kept = order[:count]
    vectors = basis.columns(kept, operator.places)
    return Eigenpairs(ritz.values[kept], vectors, ritz.residuals[kept], float(scores[order[count]]))


def _by_inverses(
    factoriser: Factoriser, count: int, known: Array, rng: np.random.Generator, pool: Executor, progress: Progress
) -> Eigenpairs:
    operator, is_mirrored = factoriser.operator, len(known) == 2

    def upper_end(of: Factoriser, pairs: int, exact: Array, report: Progress) -> Eigenpairs:
        if not pairs:
            return Eigenpairs(np.empty(0), np.empty((operator.size, 0), np.float32), np.empty(0), 0)
        basis = Basis(of.operator, block_width(pairs - 1), exact, rng, pool, np.float64)
        gaps = gap * (np.arange(len(exact) + 1, 1.1 * basis.width) / pairs) ** GAP_POWER
        ritz = ByInverses(of, basis, pairs, len(exact), 1 - np.minimum(gaps, 0.5)).run(report)
        return _first(pairs, ritz.values, ritz, basis, operator)

    if is_mirrored:
        gap, _ = _gap_holding(factoriser, count // 2 + 1, [1])
        upper = upper_end(factoriser, count // 2 + 1, known[:1], progress)
        sides = np.sign(known[1, operator.rows, None]).astype(np.float32)
        return _merged(count, upper, upper, sides)

    gap, (above, below) = _gap_holding(factoriser, count + 1, [1, -1])
    above, below = np.clip([above, below], [len(known) + 1, 0], count + 1).tolist()
    split = above / (above + below)
    upper = upper_end(factoriser, above, known, portion(progress, 0, split))
    negated = replace(factoriser, operator=replace(operator, matrix=-operator.matrix))
    return _merged(count, upper, upper_end(negated, below, known[:0], portion(progress, split, 1)), None)


def _gap_holding(factoriser: Factoriser, wanted: int, signs: list[int]) -> tuple[float, list[int]]:
    """A distance from ±1 within which lie the eigenvalues wanted and few more, and their number at each end."""
    low, high, gap, within = DOUBLE_FLOOR / 10, 1.0, INVERT_BELOW_GAP / 10, [wanted] * len(signs)
    while high > 1.01 * low and not (high < 1 and sum(within) <= SPARE * wanted):
        counts = [factoriser.count_beyond(1 - gap, sign) for sign in signs]
        low, high, within = (gap, high, within) if sum(counts) < wanted else (low, gap, counts)
        guess = gap * ((1 + SPARE) / 2 * wanted / max(sum(counts), 0.5)) ** GAP_POWER
        # Keeping well inside the bracket shrinks it even where the count jumps.
        margin = (high / low) ** 0.1
        gap = guess if low * min(margin, 1.5) < guess < high / min(margin, 1.5) else math.sqrt(low * high)
    return high, within


def _merged(count: int, upper: Eigenpairs, lower: Eigenpairs, sides: Array | None) -> Eigenpairs:
    """The pairs of largest magnitude among those of S and those of −S, whose vectors may need their `sides` negated."""
    values = np.r_[upper.values, -lower.values]
    magnitudes = np.abs(values)
    order = np.argsort(-magnitudes, kind="stable")
    kept = order[:count]
    vectors = np.empty((len(upper.vectors), count), np.float32)
    for start in range(0, len(vectors), CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        both = np.hstack([upper.vectors[rows], lower.vectors[rows] * (1 if sides is None else sides[rows])])
        both.take(kept, axis=1, out=vectors[rows], mode="clip")
    return Eigenpairs(values[kept], vectors, np.r_[upper.residuals, lower.residuals][kept], magnitudes[order[count]])
