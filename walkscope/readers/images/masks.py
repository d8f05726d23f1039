"""Which voxels of a volume are the vessels: in a mask, in a label image, or in a grey image with a threshold."""

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError, import_extra
from walkscope.images.preview import Histogram, ImagePreview
from walkscope.readers.options import ChoiceError, ReadOptions

BETTER_TOOLS = "ilastik, Labkit in Fiji, or VesselExpress"
_BINS = 256
_JUDGED_VOXELS = 2**22
_EVEN_IN_LABELS = 0.7


def mask_of(name: str, values: Array, options: ReadOptions, seen: ImagePreview) -> tuple[Array, bool]:
    """The mask, and whether the values in it are the labels of regions."""
    if values.dtype.kind == "f" and not np.isfinite([values.min(), values.max()]).all():
        finite = np.isfinite(values)
        values[~finite] = values.min(where=finite, initial=0)
    low, high = values.min(), values.max()
    if low == high:
        what = "is solid: it has no background" if high else "is empty: it has nothing but background"
        raise InputError(f"The mask in {name} {what}, since every voxel is {float(high):g}.")
    is_binary = all(((plane == low) | (plane == high)).all() for plane in values)
    background = high if options.invert else low
    has_labels = not is_binary and options.grey_threshold is None and are_labels(values, background)
    if not (is_binary or has_labels):
        seen.histogram = _histogram(values, float(low), float(high))
        if options.grey_threshold is None:
            raise ChoiceError(
                f"{name} is a grey image, not a mask. One threshold can make a mask of it: Otsu's method suggests "
                f"{seen.histogram.suggested:g}. That loses dim vessels and swells bright ones, so for measurements, "
                f"segment it with {BETTER_TOOLS}.",
                "grey_threshold",
            )
    if options.grey_threshold is None:
        return np.not_equal(values, background, order="C"), has_labels
    if not low <= options.grey_threshold < high:
        raise ChoiceError(
            f"The threshold {options.grey_threshold:g} leaves the mask of {name} empty or solid, since its values "
            f"run from {float(low):g} to {float(high):g}.",
            "grey_threshold",
        )
    return (np.less_equal if options.invert else np.greater)(values, options.grey_threshold, order="C"), False


def check_not_inverted(name: str, mask: Array, options: ReadOptions) -> None:
    share = np.count_nonzero(mask) / mask.size
    if share > 0.5 and options.invert is None:
        raise ChoiceError(
            f"The mask fills {share:.0%} of {name}. It seems to be inverted, with dark vessels on a bright background, "
            "or else is a solid body. Say whether to invert it.",
            "invert",
        )


def are_labels(values: Array, background: float) -> bool:
    """Labels are whole numbers that lie in even patches, while most greys differ from the voxel beside them."""
    filled = [z for z, plane in enumerate(values) if (plane != background).any()]
    sample = values[filled[:: 1 + len(filled) * values[0].size // _JUDGED_VOXELS]]
    here, inside = sample[:, :-1, :-1], sample[:, :-1, :-1] != background
    is_even = np.ones(np.count_nonzero(inside), dtype=bool)
    for beside in (sample[:, 1:, :-1][inside], sample[:, :-1, 1:][inside]):
        is_even &= (beside == here[inside]) | (beside == background)
    labels, codes = np.unique(here[inside], return_inverse=True)
    if not len(labels) or (labels % 1).any():
        return False
    return bool(np.median(np.bincount(codes, is_even) / np.bincount(codes)) > _EVEN_IN_LABELS)


def _histogram(values: Array, low: float, high: float) -> Histogram:
    """Each bin is named by its upper edge, which is the threshold that leaves it out."""
    is_whole = values.dtype.kind != "f"
    width = np.ceil((high - low + 1) / _BINS) if is_whole else (high - low) / _BINS
    start, bins = low - 0.5 * is_whole, int((high - low) // width) + 1 if is_whole else _BINS
    span = (start, start + bins * width if is_whole else high)
    counts = np.sum([np.histogram(plane, bins, span)[0] for plane in values], axis=0)
    tops = low + width * np.arange(1, bins + 1) - is_whole
    otsu = import_extra("skimage.filters", "images").threshold_otsu(hist=(counts, tops))
    return Histogram(values=tops.tolist(), counts=counts.tolist(), suggested=float(f"{otsu:g}"))
