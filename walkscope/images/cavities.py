"""Background that is sealed inside a mask. Thinning would leave a shell around it, in place of a line."""

import numpy as np
from scipy import ndimage

from walkscope.arrays import Array
from walkscope.edge_lists import piece_labels


def fill_cavities(mask: Array) -> int:
    """Fill them in place, and count them. Slices are labelled one at a time, as a volume of labels would be large."""
    firsts, pairs, open_patches = [0], [], []
    above = None
    for z, plane in enumerate(mask):
        patches, count = ndimage.label(~plane)
        rim = patches if z in (0, len(mask) - 1) else np.r_[patches[[0, -1]].ravel(), patches[:, [0, -1]].ravel()]
        open_patches.append(firsts[z] + np.flatnonzero(np.bincount(rim.ravel())[1:]))
        if above is not None:
            touching = ~(plane | mask[z - 1])
            touching[:, 1:] &= ~touching[:, :-1]  # one voxel speaks for its run
            codes = np.unique(above[touching].astype(np.int64) * (count + 1) + patches[touching])
            pairs.append(np.column_stack(np.divmod(codes, count + 1)) - 1 + firsts[z - 1 : z + 1])
        above = patches
        firsts.append(firsts[z] + count)
    if not pairs or not firsts[-1]:
        return 0

    spaces = piece_labels(firsts[-1], np.concatenate(pairs))
    sealed = ~np.isin(spaces, spaces[np.concatenate(open_patches)])
    for z, plane in enumerate(mask):
        if (here := sealed[firsts[z] : firsts[z + 1]]).any():
            plane |= np.r_[False, here][ndimage.label(~plane)[0]]
    return len(np.unique(spaces[sealed]))
