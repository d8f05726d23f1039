"""What is measured in a mask."""

from dataclasses import dataclass

import numpy as np

from walkscope.arrays import Array
from walkscope.segments import CentreLines


@dataclass(frozen=True)
class Traced:
    """Nodes, with their positions and whether the image's border cuts a vessel there; and the segments between."""

    positions: Array
    on_border: Array
    ends: Array
    lines: CentreLines
    radii: Array

    @property
    def degrees(self) -> Array:
        return np.bincount(self.ends.ravel(), minlength=len(self.positions))

    @property
    def tortuosities(self) -> Array:
        """Each segment's length over the straight distance between its ends."""
        chords = np.linalg.norm(self.positions[self.ends[:, 0]] - self.positions[self.ends[:, 1]], axis=1)
        return np.maximum(self.lines.lengths / np.where(chords, chords, np.nan), 1)
