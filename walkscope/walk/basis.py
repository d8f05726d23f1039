"""A block of vectors held as panels, and the passes over it that subspace iteration needs."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from walkscope.arrays import Array
from walkscope.progress import Progress, silent
from walkscope.walk.filters import Filter
from walkscope.walk.kernels import LANES, multiply_rows, residual_sums, zero_panels
from walkscope.walk.operator import Operator

CHUNK_ROWS = 1_024
# Sums are formed in this many fixed parts, so that rounding does not depend on the number of threads.
PARTS = 8
# Rayleigh-Ritz is done for (S + LIFT)², which has S's eigenvectors in S's order. Its projection is a matrix times its
# own transpose, which is half the work of XᵀSX.
LIFT = 2.0
SMALLEST_DIRECTION = 5e-7


@dataclass(frozen=True)
class Ritz:
    """Approximate eigenpairs, one per vector of the basis."""

    values: Array
    residuals: Array
    magnitudes: Array
    """‖Sx‖. Unlike the value, it is not fooled by a mixture of the spectrum's two ends."""


@dataclass(frozen=True)
class Stage:
    filter: Filter
    degrees: Array
    """For each panel."""
    safe_steps: Array
    """For each vector, the steps in which a rounding error along it grows as much as can be borne."""


class Basis:
    """Random vectors at first, after the `known` eigenvectors (rows)."""

    def __init__(
        self, operator: Operator, width: int, known: Array, rng: np.random.Generator, pool: Executor, dtype: DTypeLike
    ) -> None:
        self._operator, self._pool, self._rng, self.width = operator, pool, rng, width
        self.panels = zero_panels(width // LANES, operator.size, dtype)

        def randomise(panel: Array, generator: np.random.Generator) -> None:
            generator.random(out=panel, dtype=panel.dtype)
            panel -= 0.5

        list(pool.map(randomise, self.panels, rng.spawn(len(self.panels))))
        self.panels[0, :, : len(known)] = known.T
        self._parts = np.array_split(np.arange(0, operator.size, CHUNK_ROWS), PARTS)

    @property
    def precise(self) -> bool:
        return self.panels.dtype == np.float64

    def make_precise(self) -> None:
        if not self.precise:
            single, self.panels = self.panels, zero_panels(len(self.panels), self._operator.size, np.float64)
            self.panels[:] = single

    def columns(self, chosen: Array, rows: Array) -> Array:
        """The chosen vectors as float32 columns, with row i moved to rows[i]."""
        result = np.empty((self._operator.size, len(chosen)), np.float32)

        def copy(starts: Array) -> None:
            for start in starts:
                result[rows[start : start + CHUNK_ROWS]] = self._chunk(start).take(chosen, axis=1)

        list(self._pool.map(copy, self._parts))
        return result

    def filter(self, stages: Sequence[Stage], pending: Array, outliers: Array, progress: Progress) -> None:
        """Filter the panels that hold a pending vector. The `outliers`, largest first, stay as they are.

        They are kept out of the rest, where rounding errors along them would outgrow all else.
        """
        kept = np.ascontiguousarray(self.panels[outliers // LANES, :, outliers % LANES])

        def run(number: int) -> None:
            panel = self.panels[number]
            current, previous = panel, zero_panels(1, len(panel), panel.dtype)[0]
            for stage in stages:
                degree = int(stage.degrees[number])
                leg = int(stage.safe_steps[outliers].min(initial=degree))
                # Each outlier is removed every so many legs: a power of two, so that those due are always the first.
                periods = 2 ** np.floor(np.log2(stage.safe_steps[outliers] / leg))
                for done in range(0, degree, leg):
                    if due := np.count_nonzero(done // leg % periods == 0):
                        _remove(kept[:due], current)
                        _remove(kept[:due], previous)
                    current, previous = stage.filter.advance(current, previous, done, min(leg, degree - done))
            if current is not panel:
                panel[:] = current

        # The last panels take longest, so they start first.
        list(self._each(run, np.unique(np.flatnonzero(pending) // LANES)[::-1].tolist(), progress))
        self.panels[outliers // LANES, :, outliers % LANES] = kept

    def choose_ends(self, values: Array) -> None:
        """Remove from each vector what it holds of the eigenvalue opposite to its own. No filter tells ±λ apart."""
        shifts = np.where(np.abs(values) > 1e-6, values, 1).reshape(-1, LANES)
        for panel, shift in zip(self.panels, shifts, strict=True):
            panel[:] = (self._operator.matrix @ panel / shift + panel) / 2

    def rayleigh_ritz(self, fewest: int, progress: Progress = silent) -> Ritz:
        """Rotate to the best approximate eigenvectors in the span, by falling magnitude; `fewest` of them at least.

        Directions that the filter has shrunk to nothing start again from random vectors, at the end of the block.
        """
        gram, projected = reduce(np.add, self._each(self._project, self._parts, progress))
        scales = np.divide(1, np.sqrt(gram.diagonal()), out=np.zeros(self.width), where=gram.diagonal() > 1e-40)
        lengths, axes = np.linalg.eigh(gram * np.outer(scales, scales))
        sound = lengths > SMALLEST_DIRECTION**2
        whitening = scales[:, None] * axes[:, sound] / np.sqrt(lengths[sound])
        squares, rotation = np.linalg.eigh(whitening.T @ projected @ whitening)
        values = np.sqrt(np.maximum(squares, 0)) - LIFT
        order, lost = np.argsort(-np.abs(values), kind="stable"), self.width - len(values)
        self._rotate(np.pad(whitening @ rotation[:, order], ((0, 0), (0, lost))).astype(self.panels.dtype))
        for number in range(len(values), self.width):
            noise = self._rng.standard_normal(self._operator.size)
            self.panels[number // LANES, :, number % LANES] = noise / np.linalg.norm(noise)
        if len(values) < fewest:
            return self.rayleigh_ritz(fewest)
        ritz = self._measure(np.pad(values[order], (0, lost)))
        # Those that start again must rank last, even beside eigenvalues of 0.
        fresh = slice(len(values), None)
        ritz.values[fresh], ritz.magnitudes[fresh], ritz.residuals[fresh] = 0, 0, 1
        return ritz

    def _each(self, work: Callable[[Any], Any], items: Sequence[Any], progress: Progress) -> Iterator[Any]:
        for done, result in enumerate(self._pool.map(work, items), start=1):
            progress(done / len(items))
            yield result

    def _chunk(self, start: int) -> Array:
        return self.panels[:, start : start + CHUNK_ROWS].transpose(1, 0, 2).reshape(-1, self.width)

    def _project(self, starts: Array) -> Array:
        """These rows' share of XᵀX and of Xᵀ(S + LIFT)²X, in float64."""
        sums = np.zeros((2, self.width, self.width))
        buffers = np.empty((2, CHUNK_ROWS, self.width))
        for start in starts:
            vectors, products = buffers[:, : self._operator.size - start]
            multiply_rows(self._operator.double, LIFT, self.panels, start, vectors, products)
            sums[0] += vectors.T @ vectors
            sums[1] += products.T @ products
        return sums

    def _rotate(self, rotation: Array) -> None:
        def rotate(starts: Array) -> None:
            for start in starts:
                rotated = (self._chunk(start) @ rotation).reshape(-1, len(self.panels), LANES)
                self.panels[:, start : start + CHUNK_ROWS] = rotated.transpose(1, 0, 2)

        list(self._pool.map(rotate, self._parts))

    def _measure(self, guesses: Array) -> Ritz:
        """Rayleigh quotients and residual norms of the vectors as they are stored."""
        matrix = self._operator.double
        sums = self._pool.map(lambda *each: residual_sums(matrix, *each), self.panels, guesses.reshape(-1, LANES))
        squares, overlaps, residual_squares = np.hstack(list(sums))
        corrections = overlaps / squares
        values, residuals = guesses + corrections, np.sqrt(np.maximum(residual_squares / squares - corrections**2, 0))
        # Within one huge eigenspace, rounding spoils lengths and angles without showing in the residual.
        defects = np.where(np.abs(squares - 1) > 1e-5, np.abs(squares - 1), 0)
        return Ritz(values, np.maximum(residuals, defects), np.minimum(np.hypot(values, residuals), 1))


def _remove(vectors: Array, panel: Array) -> None:
    """Project orthonormal vectors (rows) out of a panel, in pieces that stay in the cache."""
    overlaps = vectors @ panel
    for start in range(0, len(panel), 8 * CHUNK_ROWS):
        rows = slice(start, start + 8 * CHUNK_ROWS)
        panel[rows] -= np.dot(vectors[:, rows].T, overlaps)
