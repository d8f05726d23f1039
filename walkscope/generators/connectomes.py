"""Simulated correlations between brain regions, for a comparison of groups whose answer is known."""

import numpy as np

from walkscope.arrays import Array

REGIONS_PER_SIDE, SYSTEMS, TIME_POINTS = 30, 5, 150
HALF_SIDES = np.array([62.0, 82.0, 52.0])
"""In mm."""


def region_positions() -> Array:
    """Evenly spread over the upper part of an ellipsoid: the left side's regions, and then their mirror images."""
    steps = np.arange(REGIONS_PER_SIDE) + 0.5
    heights, turns = 1 - 1.4 * steps / REGIONS_PER_SIDE, np.pi * (0.06 + 0.88 * (steps * (5**0.5 - 1) / 2 % 1))
    widths = np.sqrt(1 - heights**2)
    right = HALF_SIDES * np.column_stack([widths * np.sin(turns), widths * np.cos(turns), heights])
    return np.vstack([right * (-1, 1, 1), right]).round(1)


def region_systems() -> Array:
    """From 0 at the back to the front. The regions of a system share a signal."""
    return np.tile(region_positions()[:REGIONS_PER_SIDE, 1].argsort().argsort() * SYSTEMS // REGIONS_PER_SIDE, 2)


def correlations(*, front_factor: float = 1, seed: int = 0) -> Array:
    """One person's matrix. The factor multiplies the signal that the foremost system shares."""
    random, systems = np.random.default_rng(seed), region_systems()
    strengths = random.lognormal(0, 0.15, SYSTEMS) * np.r_[np.ones(SYSTEMS - 1), front_factor]
    shared = strengths[:, None] * random.normal(size=(SYSTEMS, TIME_POINTS))
    return np.corrcoef(shared[systems] + random.normal(size=(len(systems), TIME_POINTS)))
