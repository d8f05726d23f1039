"""3D arrays that hold a matrix for each specimen."""

from pathlib import Path
from typing import Any

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.files import first_bytes, zip_names
from walkscope.readers.formats.arrays import mat_contents, npy_shape, variables_of
from walkscope.readers.formats.registry import reading_as
from walkscope.readers.limits import check_limit
from walkscope.readers.options import ReadOptions
from walkscope.wording import shape_text

STACK_FORMATS = ("mat", "npy", "npz")


def read_stacks(path: Path, options: ReadOptions) -> tuple[dict[str, Array], dict[str, Any]]:
    """The file's stacks by variable, each as (specimens, nodes, nodes), and its other variables. Most have neither."""
    kind = path.suffix.lower()[1:]
    if kind not in STACK_FORMATS or options.format not in (None, kind):
        return {}, {}
    with reading_as(kind, path):
        variables = _plain_array(path) if kind == "npy" else variables_of(path) if _may_hold_stack(path) else {}
    cubes = {
        name: each for name, each in variables.items() if _could_be_stack(each.shape) and each.dtype.kind in "biuf"
    }
    chosen = {name: each for name, each in cubes.items() if name == options.variable} or cubes
    stacks = {name: by_specimen(each, last_by_default=kind == "mat") for name, each in chosen.items()}
    others = {name: each for name, each in variables.items() if name not in cubes}
    stacks = {name: stack for name, stack in stacks.items() if not _is_mask(stack)}
    check_limit("max_cohort_values", sum(each.size for each in stacks.values()), path.name)
    return stacks, others


def by_specimen(array: Array, *, last_by_default: bool = False) -> Array:
    """With the specimens along the first axis. In a cube, that is the axis whose layers are symmetric."""
    if not _could_be_stack(array.shape):
        raise InputError(f"An array of {shape_text(array.shape)} does not hold a square matrix for each specimen.")
    ways = [array, np.moveaxis(array, 2, 0)][:: -1 if last_by_default else 1]
    return max(ways, key=lambda way: (way.shape[1] == way.shape[2]) + _is_symmetric(way[0]))


def _could_be_stack(shape: tuple[int, ...]) -> bool:
    return len(shape) == 3 and min(shape) > 1 and shape[1] in (shape[0], shape[2])


def _is_symmetric(matrix: Array) -> bool:
    return matrix.shape[0] == matrix.shape[1] and bool(np.allclose(matrix, matrix.T, equal_nan=True))


def _is_mask(stack: Array) -> bool:
    """An image's slices have two values, and marks that heed neither the diagonal nor their mirror images."""
    if np.count_nonzero(stack == stack.max()) != np.count_nonzero(stack):
        return False
    diagonal = np.diagonal(stack, axis1=1, axis2=2)
    empty_layers = np.count_nonzero(~stack.any(axis=(1, 2)))
    return bool(empty_layers > 1 or (diagonal.any() and not diagonal.all() and not all(map(_is_symmetric, stack))))


def _may_hold_stack(path: Path) -> bool:
    """From its list of contents, which spares loading one large network to find out."""
    if members := zip_names(path):
        return "format.npy" not in members
    if first_bytes(path).startswith(b"MATLAB 7.3"):
        return True
    shapes, kinds = mat_contents(path)
    return "struct" in kinds.values() or any(map(_could_be_stack, shapes.values()))


def _plain_array(path: Path) -> dict[str, Array]:
    with path.open("rb") as file:
        is_wanted = _could_be_stack(npy_shape(file, path.name))
    return {"": np.load(path, allow_pickle=False)} if is_wanted else {}
