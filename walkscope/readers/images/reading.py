"""From an image file to a draft of its network."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.images.preview import ImagePreview, overlays, projections
from walkscope.images.traced import Traced
from walkscope.network import numbered_names
from walkscope.readers.dialects import Dialect
from walkscope.readers.draft import Draft
from walkscope.readers.images.files import unpacked_but_for_slices
from walkscope.readers.images.masks import are_labels, check_not_inverted, mask_of
from walkscope.readers.images.volumes import check_depth, open_volume, voxel_size
from walkscope.readers.limits import check_size
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.table import Table
from walkscope.segments import CentreLines
from walkscope.wording import counted, shape_text

if TYPE_CHECKING:
    from walkscope.images.pruning import Pruned

_KINDS = np.array(["speck", "end", "loop", "junction"], dtype=object)
"""By the number of segments that meet."""


def read_image(
    path: Path, options: ReadOptions, regions: Path | None = None, seen: ImagePreview | None = None
) -> Draft:
    """`regions` is a label image of the same size. Pictures are drawn only for a `seen`, which is filled in."""
    learnt = seen or ImagePreview()
    stack = open_volume(path, options, learnt)
    learnt.voxel = stack.voxel
    voxel, unit, advice = voxel_size(path.name, stack, options)
    try:
        mask, has_labels = mask_of(path.name, stack.values, options, learnt)
        check_not_inverted(path.name, mask, options)
        check_depth(path.name, stack, options)
    except ChoiceError:
        learnt.projections = projections(stack.values, voxel) if seen else []
        raise
    labels, notes = stack.values if has_labels else None, [*stack.notes, _on_the_mask(mask, voxel, unit, options)]
    del stack  # its values are most of the memory
    if regions:
        labels = _label_image(regions, mask.shape)

    traced = _trace(path.name, mask, voxel, unit, options, notes, seen)
    nodes = dict(zip("xyz" if len(mask) > 1 else "xy", traced.positions.T[::-1], strict=False))
    nodes["kind"] = _KINDS[np.minimum(traced.degrees, 3)]
    nodes["border"] = np.where(traced.on_border, "yes", "no").astype(object)
    if labels is not None:
        nodes["region"] = _labels_at(labels, mask, traced.positions / voxel)
        notes.append(f"The labels put the nodes in {counted(len(np.unique(nodes['region'])), 'region')}.")
    edges = {"length": traced.lines.lengths, "radius": traced.radii, "tortuosity": traced.tortuosities}
    return Draft(
        numbered_names(len(traced.positions)),
        traced.ends,
        Table.of(path.name, edges, "Segment"),
        nodes=Table.of(path.name, nodes, "Node"),
        centre_lines=CentreLines(traced.lines.points[:, ::-1], traced.lines.offsets),
        dialect=Dialect(weights=()),
        unit=unit,
        scaled=True,
        method=_method(mask, voxel, unit, options),
        notes=notes,
        advice=advice,
    )


def _trace(
    name: str,
    mask: Array,
    voxel: Array,
    unit: str | None,
    options: ReadOptions,
    notes: list[str],
    seen: ImagePreview | None,
) -> Traced:
    # Here, so that reading a table does not wait for numba.
    from walkscope.images import cavities, graph, measures, pruning, thinning

    if filled := cavities.fill_cavities(mask):
        notes.append(f"Filled {counted(filled, 'sealed hole')} inside the mask.")
    indices, depths = thinning.thin(mask, voxel)
    check_size(name, edges=len(indices))
    whole = graph.skeleton_of(indices, depths, mask.shape, voxel)
    pruned = pruning.prune(whole, spur_length=options.spur_length, speck_length=options.speck_length)
    if not len(pruned.skeleton.links):
        if seen:
            seen.projections = projections(mask, voxel)
        raise ChoiceError(
            f"The mask in {name} has no tubes, only {counted(whole.n_pieces, 'solid lump')} hardly longer than wide.",
            "speck_length",
        )
    traced = measures.measure(pruned.skeleton, mask)
    notes += [
        f"Before pruning, it has {counted(whole.n_pieces, 'piece')} and {counted(whole.n_loops, 'loop')}.",
        _on_pruning(pruned, options),
        _on_the_network(traced, pruned, f" {unit}" if unit else ""),
    ]
    if seen:
        seen.projections, seen.is_traced = overlays(mask, voxel, traced, pruned.removed), True
    return traced


def _voxels(mask: Array, voxel: Array, unit: str | None) -> str:
    axes, word = (3, "voxels") if len(mask) > 1 else (2, "pixels")
    sides = " × ".join(f"{size:.4g}" for size in voxel[::-1][:axes])
    return word if unit == "px" and (voxel == 1).all() else f"{word} of {sides} {unit or ''}".rstrip()


def _method(mask: Array, voxel: Array, unit: str | None, options: ReadOptions) -> str:
    """It holds no finding, so that masks which were traced alike share it."""
    return (
        f"Centre lines were traced by thinning a mask, in {_voxels(mask, voxel, unit)}. Dead ends shorter than "
        f"{options.spur_length:g} radii and pieces shorter than {options.speck_length:g} radii were pruned. Lengths "
        f"follow the smoothed lines, and radii come from the mask's {'cross-sections' if len(mask) > 1 else 'width'}."
    )


def _on_the_mask(mask: Array, voxel: Array, unit: str | None, options: ReadOptions) -> str:
    shape = shape_text(mask.shape[::-1][: 3 if len(mask) > 1 else 2])
    made = ", inverted," if options.invert else ""
    if options.grey_threshold is not None:
        made = f" of the values {'up to' if options.invert else 'above'} {options.grey_threshold:g}"
    filled = 100 * np.count_nonzero(mask) / mask.size
    return f"The mask{made} fills {filled:.3g}% of {shape} {_voxels(mask, voxel, unit)}."


def _on_pruning(pruned: "Pruned", options: ReadOptions) -> str:
    touches = f" Opened {counted(pruned.touches, 'pinhole loop')}, where branches graze." if pruned.touches else ""
    return (
        f"Pruned {counted(pruned.spurs, 'spur')} (dead ends shorter than {options.spur_length:g} radii) and "
        f"{counted(pruned.specks, 'speck')} (pieces shorter than {options.speck_length:g} radii).{touches}"
    )


def _on_the_network(traced: Traced, pruned: "Pruned", unit: str) -> str:
    degrees, lengths, skeleton = traced.degrees, traced.lines.lengths, pruned.skeleton
    total, radius = (float(f"{size:.4g}") for size in (lengths.sum(), np.average(traced.radii, weights=lengths)))
    return (
        f"That leaves {counted(skeleton.n_pieces, 'piece')} with {counted(skeleton.n_loops, 'loop')}, "
        f"{counted(int((degrees > 2).sum()), 'junction')} and {counted(int((degrees == 1).sum()), 'end')} "
        f"({traced.on_border.sum():,} on the image's border). The total length is {total:,.12g}{unit}, and the mean "
        f"radius {radius:.3g}{unit}."
    )


def _label_image(path: Path, shape: tuple[int, ...]) -> Array:
    try:
        with unpacked_but_for_slices(path) as plain_path:
            labels = open_volume(plain_path, ReadOptions(), ImagePreview()).values
    except ChoiceError as error:
        raise InputError(f"{path.name} must be a single label image, with one channel, to give regions.") from error
    if labels.shape != shape:
        sizes = [shape_text(each[::-1]) for each in (labels.shape, shape)]
        raise InputError(f"The label image {path.name} has {sizes[0]} voxels, but the mask has {sizes[1]}.")
    if not are_labels(labels, 0):
        raise InputError(f"{path.name} is not a label image, which has one whole number throughout each region.")
    return labels


def _labels_at(labels: Array, mask: Array, places: Array) -> Array:
    """A node that smoothing has put just outside its vessel, or that is in a filled hole, takes a label from nearby."""
    indices = np.clip(np.round(places).astype(int), 0, np.array(labels.shape) - 1)
    found = labels[tuple(indices.T)].astype(np.int64)
    for node in np.flatnonzero(~mask[tuple(indices.T)] | (found == 0)):
        box = tuple(slice(max(index - 2, 0), index + 3) for index in indices[node])
        near, counts = np.unique(labels[box][mask[box] & (labels[box] != 0)], return_counts=True)
        found[node] = near[counts.argmax()] if len(near) else found[node]
    return found
