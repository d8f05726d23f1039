"""TIFF, NIfTI and PNG files, and zips of slices: their values, axes and voxel size."""

import math
import re
import zipfile
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np
from defusedxml import ElementTree
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile

from walkscope.arrays import Array
from walkscope.errors import InputError, import_extra
from walkscope.readers.files import archive_members, first_bytes, unpacked
from walkscope.readers.limits import check_limit
from walkscope.readers.options import ChoiceError
from walkscope.readers.units import METRES, conversion, unit_in
from walkscope.wording import listed, quoted, shape_text

_PNG, _TIFF, _NIFTI_1, _NIFTI_2 = rb"\x89PNG", rb"II[*+]\x00|MM\x00[*+]", rb"(?s:.{344})n\+1\x00", rb"(?s:.{4})n\+2\x00"
SIGNATURE = b"|".join([_PNG, _TIFF, _NIFTI_1, _NIFTI_2])
SUFFIXES = (".tif", ".tiff", ".nii", ".png")
_CENTIMETRE_TAG, _FINEST_PRINT = 3, 500
"""Up to this many pixels in a centimetre is the resolution of a screen or a printer, not of a specimen."""


@dataclass(frozen=True)
class Stack:
    values: Array
    axes: str
    """A letter for each axis: X, Y, Z, C for channels, S for colours, T for time, and any other for the unknown."""
    voxel: dict[str, float] = field(default_factory=dict)
    """The sizes that the file gives, by x, y and z."""
    unit: str | None = None
    series: int = 1
    notes: tuple[str, ...] = ()


def is_image(path: Path) -> bool:
    """Whether it is or holds one, judged without unpacking it."""
    if not path.is_file():
        return False
    names = archive_members(path) or [path.name]
    images = [name for name in names if name.lower().removesuffix(".gz").endswith(SUFFIXES)]
    return 2 * len(images) > len(names) or bool(re.match(SIGNATURE, first_bytes(path)))


def slice_names(path: Path) -> list[str]:
    """An archive's images in the order of their numbers, if they are flat, differ only by those and are most of it."""
    members = archive_members(path)
    images = [name for name in members if name.lower().endswith(SUFFIXES)]
    if len(images) < 2 or 2 * len(images) <= len(members) or len({re.sub(r"\d+", "", name) for name in images}) > 1:
        return []
    return [] if _is_stack(path, images[0]) else sorted(images, key=_numbers_in)


def _is_stack(path: Path, member: str) -> bool:
    # What cannot be opened here is left for the reading to explain.
    with suppress(Exception), zipfile.ZipFile(path) as archive, archive.open(member) as file:
        return member.lower().endswith(".nii") or TiffImageFile(file).is_animated
    return False


def unpacked_but_for_slices(path: Path, member: str | None = None) -> AbstractContextManager[Path]:
    """A zip of slices is one image, and stays packed."""
    if member or not path.is_file() or not slice_names(path):
        return unpacked(path, member)
    check_limit("max_file_bytes", path.stat().st_size, path.name)
    return nullcontext(path)


def open_stack(path: Path, series: int) -> Stack:
    if names := slice_names(path):
        return _slices(path, names)
    with path.open("rb") as file:
        return _opened(file, path.name, series)


def _opened(file: IO[bytes], name: str, series: int = 1) -> Stack:
    start = file.read(348)
    file.seek(0)
    if re.match(_PNG, start):
        return _png(file, name)
    if re.match(_TIFF, start):
        return _tiff(file, name, series)
    if re.match(_NIFTI_1, start) or re.match(_NIFTI_2, start):
        return _nifti(file, name, "Nifti1Image" if re.match(_NIFTI_1, start) else "Nifti2Image")
    raise InputError(f"{name} is not a TIFF, NIfTI or PNG image.")


def _check_declared(name: str, shape: Sequence[int], bytes_each: int) -> None:
    count = math.prod(map(int, shape))
    name = f"{name}, of {shape_text(shape)} values,"
    check_limit("max_voxels", count, name)
    check_limit("max_unpacked_bytes", count * bytes_each, name)


def _png(file: IO[bytes], name: str) -> Stack:
    with PngImageFile(file) as picture:  # Image.open would apply a limit of its own
        _check_declared(name, (picture.height, picture.width), len(picture.getbands()))
        values = np.array(picture)
    return Stack(values, "YXS"[: values.ndim])


def _nifti(file: IO[bytes], name: str, version: str) -> Stack:
    kind = getattr(import_extra("nibabel", "images"), version)
    image = kind.from_file_map(kind.make_file_map({"image": file}), mmap=False)
    is_scaled = (image.dataobj.slope, image.dataobj.inter) != (1, 0)
    _check_declared(name, image.shape, 8 if is_scaled else image.get_data_dtype().itemsize)
    sizes = dict(zip("xyz", (float(str(size)) for size in image.header.get_zooms()), strict=False))
    unit = {"meter": "m", "mm": "mm", "micron": "µm"}.get(image.header.get_xyzt_units()[0])
    values = np.asarray(image.dataobj).T
    return Stack(values, "XYZTCQQ"[: values.ndim][::-1], sizes if unit or set(sizes.values()) != {1} else {}, unit)


def _tiff(file: IO[bytes], name: str, number: int) -> Stack:
    # An OME-TIFF may name other files to read, which an upload must never reach.
    with import_extra("tifffile", "images").TiffFile(file, name=name, _multifile=False) as tiff:
        series = tiff.series
        is_one_by_one = len(series) > 1 and not tiff.is_ome and len({(each.shape, each.dtype) for each in series}) == 1
        if is_one_by_one and series[0].axes in ("YX", "YXS"):
            _check_declared(name, (len(series), *series[0].shape), series[0].dtype.itemsize)
            return Stack(np.stack([each.asarray() for each in series]), "Z" + series[0].axes, *_tiff_voxel(tiff, 0))
        if number > len(series):
            raise ChoiceError(f"{name} has no series {number}: it has {len(series):,}.", "series")
        chosen, declared = series[number - 1], (tiff.imagej_metadata or {}).get("images", 0)
        _check_declared(name, chosen.shape, chosen.dtype.itemsize)
        if chosen.size < declared * chosen.keyframe.size or (tiff.is_ome and not _is_whole(tiff, chosen)):
            raise InputError(f"{name} lacks some of its slices: it is cut short, or they are in other files.")
        return Stack(chosen.asarray(), chosen.axes, *_tiff_voxel(tiff, number - 1), series=len(series))


def _is_whole(tiff: Any, series: Any) -> bool:
    return series.kind == "ome" and all(page is not None for page in series)


def _tiff_voxel(tiff: Any, series: int) -> tuple[dict[str, float], str | None]:
    page, imagej = tiff.pages.first, tiff.imagej_metadata or {}
    sizes = {axis: (1 / count, "") for axis, count in zip("xy", page.get_resolution(), strict=True) if count}
    if tiff.is_ome:
        pixels = ElementTree.fromstring(tiff.ome_metadata).findall(".//{*}Pixels")[series].attrib
        keys = {axis: key for axis in "xyz" if (key := f"PhysicalSize{axis.upper()}") in pixels}
        sizes = {axis: (float(pixels[key]), pixels.get(f"{key}Unit", "µm")) for axis, key in keys.items()}
    elif imagej.get("unit") or "spacing" in imagej:
        sizes["z"] = (abs(float(imagej.get("spacing", 1))), "")  # ImageJ leaves out a spacing of 1
        sizes = {axis: (size, imagej.get(f"{axis}unit", imagej.get("unit", ""))) for axis, (size, _) in sizes.items()}
    elif page.resolutionunit == _CENTIMETRE_TAG:
        sizes = {axis: (size, "cm") for axis, (size, _) in sizes.items()}
    else:
        return {}, None

    units = {axis: _unit(str(name)) for axis, (_, name) in sizes.items()}
    voxel = {axis: size for axis, (size, _) in sizes.items() if 0 < size < math.inf}
    own = units.get("x")
    if "x" not in voxel or sizes["x"][1] == "inch" or (own == "cm" and voxel["x"] >= 1 / _FINEST_PRINT):
        return {}, None
    if own is None:
        return ({} if set(voxel.values()) == {1} else voxel), None
    unit = "µm" if own == "cm" else own
    return {axis: size * conversion(units[axis], unit) for axis, size in voxel.items()}, unit


def _unit(name: str) -> str | None:
    unit = unit_in(name.replace("\\u00B5", "µ"))  # as ImageJ writes it
    return unit if unit in METRES else None


def _numbers_in(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]


def _slices(path: Path, names: list[str]) -> Stack:
    _check_numbering(path.name, names)
    with zipfile.ZipFile(path) as archive:
        for z, name in enumerate(names):
            with archive.open(name) as file:
                plane = _opened(file, PurePosixPath(name).name)
            if not z:
                if plane.axes not in ("YX", "YXS"):
                    raise ChoiceError(f"{path.name} holds several stacks. Choose one of {listed(names)}.", "member")
                _check_declared(path.name, (len(names), *plane.values.shape), plane.values.itemsize)
                first, values = plane, np.empty((len(names), *plane.values.shape), plane.values.dtype)
            if (plane.values.shape, plane.values.dtype) != (first.values.shape, first.values.dtype):
                raise ChoiceError(
                    f"{path.name} is not one stack: {listed([names[0], name])} differ in size or in bit depth.",
                    "member",
                )
            values[z] = plane.values
    note = f"Stacked {len(names):,} slices, from {quoted(names[0])} to {quoted(names[-1])}."
    in_plane = {axis: size for axis, size in first.voxel.items() if axis != "z"}
    return replace(first, values=values, axes="Z" + first.axes, voxel=in_plane, notes=(note,))


def _check_numbering(archive: str, names: list[str]) -> None:
    """A missing slice, or two channels' slices in turn, would cut every vessel that crosses them."""
    steps = np.diff(np.array([_numbers_in(name) for name in names], dtype=np.float64), axis=0)
    if steps.any(axis=0).sum() > 1:
        raise InputError(
            f"The slices in {archive} are numbered in more than one way, as by channel and by depth: "
            f"{listed(names, 3)}. Put the slices of one mask in a zip of their own."
        )
    gaps = steps.sum(axis=1)
    if gaps.max() > gaps.min():
        after = int(gaps.argmax())
        raise InputError(f"{archive} lacks a slice between {quoted(names[after])} and {quoted(names[after + 1])}.")
