"""The one volume of an image that is meant, and the size of its voxels."""

from pathlib import Path

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.images.preview import ImagePreview
from walkscope.readers.images.files import Stack, open_stack
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.report import Advice
from walkscope.readers.units import conversion

_CHOSEN_BY = {"C": "channel", "S": "channel", "T": "time_point"}
_MOST_CHANNELS = 8
_MOST_UNEVEN = 1000


def open_volume(path: Path, options: ReadOptions, seen: ImagePreview) -> Stack:
    """The stack, with the axes Z, Y and X only."""
    stack = open_stack(path, options.series or 1)
    if stack.values.dtype.kind not in "biuf" or not stack.values.size:
        raise InputError(f"{path.name} has no plain number for each voxel. Save the mask as an 8-bit image.")
    kept = [axis for axis, letter in enumerate(stack.axes) if letter in "XY" or stack.values.shape[axis] > 1]
    values, axes = stack.values.reshape([stack.values.shape[axis] for axis in kept]), [stack.axes[at] for at in kept]
    notes = list(stack.notes)

    if "S" in axes and not options.channel and (colour := _only_colour(values, axes.index("S"))) is not None:
        values = colour
        axes.remove("S")
    unknown = [letter for letter in axes if letter not in "XYZCST"]
    several = [letter for letter in axes if letter in _CHOSEN_BY]
    if "Z" not in axes and unknown:
        axes[axes.index(unknown.pop())] = "Z"
    elif "Z" not in axes and several:
        seen.may_be_slices, count = True, values.shape[axes.index(several[0])]
        # Programs that write an ImageJ file without naming its axes get channels for slices.
        is_likely = several[0] != "T" and count > _MOST_CHANNELS and not options.channel
        if is_likely if options.as_slices is None else options.as_slices:
            axes[axes.index(several[0])] = "Z"
            notes.append(f"Took the file's {count:,} {_CHOSEN_BY[several[0]].replace('_', ' ')}s for slices.")

    spare = {at: _CHOSEN_BY.get(letter, "channel") for at, letter in enumerate(axes) if letter not in "XYZ"}
    if len(set(spare.values())) < len(spare) or not {"X", "Y"} <= set(axes):
        raise InputError(f"The axes of {path.name}, {stack.axes}, are unclear. Save the mask alone, as a plain stack.")
    seen.choices = {"series": stack.series} if stack.series > 1 else {}
    seen.choices |= {option: values.shape[at] for at, option in spare.items()}
    for option, count in seen.choices.items():
        word, number = option.replace("_", " "), getattr(options, option)
        if not number or number > count:
            otherwise = ", or take them for the slices of a stack" if seen.may_be_slices and "Z" not in axes else ""
            raise ChoiceError(
                f"{path.name} has {count:,} {word.removesuffix('s')}s. Choose the one that holds the mask, "
                f"from 1 to {count:,}{otherwise}.",
                option,
            )
        notes.append(f"Read {word} {number:,} of {count:,}.")
    values = values[tuple(getattr(options, spare[at]) - 1 if at in spare else slice(None) for at in range(len(axes)))]
    axes = [letter for letter in axes if letter in "XYZ"]
    values = values.transpose([axes.index(letter) for letter in "ZYX" if letter in axes])
    return Stack(values.reshape(-1, *values.shape[-2:]), "ZYX", stack.voxel, stack.unit, notes=tuple(notes))


def _only_colour(values: Array, axis: int) -> Array | None:
    """A mask that was saved in colour has one picture, in some of red, green, blue and opacity."""
    colours = np.moveaxis(values, axis, 0)
    varied = [colour for colour in colours if colour.min() < colour.max()] or [colours[0]]
    is_last = axis == values.ndim - 1
    return varied[0] if is_last and all(np.array_equal(varied[0], colour) for colour in varied[1:]) else None


def voxel_size(name: str, stack: Stack, options: ReadOptions) -> tuple[Array, str | None, list[Advice]]:
    """The sizes along z, y and x, and their unit. The user's replace the file's; `check_depth` asks for a missing z."""
    is_flat, unit = len(stack.values) == 1, options.unit or stack.unit
    given = {axis: size for axis in "xyz" if (size := getattr(options, f"voxel_{axis}"))}
    sizes = {axis: size * conversion(stack.unit, unit) for axis, size in stack.voxel.items()} | given
    width = sizes.get("x", sizes.get("y", 1.0))
    height = sizes.get("y", width)
    voxel = np.array([min(width, height) if is_flat else sizes.get("z", width), height, width])
    if voxel.max() > _MOST_UNEVEN * voxel.min():
        raise ChoiceError(
            f"The voxels of {name} would be {' × '.join(f'{size:g}' for size in voxel[::-1])}. "
            "Give their three sizes in the same unit.",
            "voxel_z",
        )
    if not sizes and unit in (None, "px"):
        text = f"{name} does not say how large its pixels are, so lengths count pixels. Give their size and unit."
        return voxel, "px", [] if unit else [Advice(option="voxel_z", text=text)]
    return voxel, unit, [] if unit else [Advice(option="unit", text="The voxel size has no unit yet. Choose one.")]


def check_depth(name: str, stack: Stack, options: ReadOptions) -> None:
    """Slices are often thicker than pixels are wide, and taking them for cubes would spoil every length and radius."""
    if len(stack.values) == 1 or "z" in stack.voxel or options.voxel_z:
        return
    if stack.voxel or options.voxel_x or options.voxel_y:
        unit = options.unit or stack.unit
        raise ChoiceError(
            f"The width of the pixels of {name} is known, but not the distance between its slices. "
            f"Give the voxel depth{f', in {unit}' if unit else ''}.",
            "voxel_z",
        )
    if options.unit != "px":
        raise ChoiceError(
            f"{name} does not say how large its voxels are. Give their size and unit. If they are cubes of an unknown "
            'size, choose the unit "px".',
            "voxel_z",
        )
