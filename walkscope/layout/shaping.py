"""What both layouts do to a piece once its points have settled."""

import numpy as np

from walkscope.arrays import Array


def principal_axes(points: Array) -> Array:
    centred = points - points.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-4:-1]


def drawn_in(points: Array, share: float = 0.9) -> Array:
    """Shorten the whiskers that would leave the bulk of a piece, this `share` of it, small in the picture."""
    radii = np.maximum(np.linalg.norm(points, axis=1), 1e-12)
    bulk = np.quantile(radii, share)
    shortened = bulk * (1 + np.arcsinh(5 * (radii / bulk - 1)) / 5)
    return points * np.where(radii > bulk, shortened / radii, 1)[:, None]
