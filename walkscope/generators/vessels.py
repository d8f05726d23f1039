"""Simulated beds of small vessels, for an experiment whose answer is known."""

from dataclasses import replace

import numpy as np
import pandas as pd

from walkscope.generators.voronoi import conduit
from walkscope.network import Network
from walkscope.segments import Segments

MEDIAN_RADIUS, RADIUS_SPREAD, ANIMAL_SPREAD = 2.0, 0.25, 0.06
"""In µm; and the SDs of its logarithm within a specimen, and between specimens."""


def vessel_bed(nodes: int = 400, *, narrowed_by: float = 0, seed: int = 0) -> Network:
    """About so many junctions of winding vessels, in a core and a rim. Narrowing changes nothing but the radii."""
    random = np.random.default_rng(seed)
    mesh = conduit(round(nodes * random.uniform(0.9, 1.1)), seed=seed)
    assert mesh.positions is not None
    chords = np.linalg.norm(np.subtract(*mesh.positions[mesh.edges.T]), axis=1)
    lengths = chords * (1 + random.gamma(2, 0.08, len(chords)))
    radii = MEDIAN_RADIUS * random.lognormal(random.normal(0, ANIMAL_SPREAD), RADIUS_SPREAD, len(chords))
    depths = np.linalg.norm(mesh.positions - mesh.positions.mean(axis=0), axis=1)
    regions = pd.DataFrame({"region": np.where(depths < np.median(depths), "core", "rim")}, dtype=object)
    segments = Segments(mesh.edges, lengths=lengths, radii=radii * (1 - narrowed_by))
    return replace(Network.of_segments(mesh.names, segments, unit="µm"), positions=mesh.positions, attributes=regions)
