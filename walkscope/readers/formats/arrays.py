"""Matrices saved by NumPy, SciPy and MATLAB, and Matrix Market files. Nothing here unpickles."""

import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.cells import texts
from walkscope.readers.draft import Draft, name_nodes_by
from walkscope.readers.files import first_bytes, open_text, zip_names
from walkscope.readers.formats.adjacency import draft_of_matrix
from walkscope.readers.limits import check_cells, check_limit, check_size
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.vocabulary import plain
from walkscope.wording import listed, quoted, shape_text

Shapes = dict[str, tuple[int, ...]]
_COORDINATES = re.compile(r"coord|pos|xy|cent|loc|mni")
_NAMES = re.compile(r"name|label")


def read_npy(path: Path, options: ReadOptions) -> Draft:
    with path.open("rb") as file:
        check_cells(path.name, math.prod(npy_shape(file, path.name)))
    return draft_of_matrix(np.load(path, mmap_mode="r", allow_pickle=False), path.name, options)


def read_npz(path: Path, options: ReadOptions) -> Draft:
    shapes = _npz_shapes(path)
    if not {"format", "shape", "data"} <= shapes.keys():
        return read_variables(path, options)
    with np.load(path, allow_pickle=False) as arrays:
        size = int(max(arrays["shape"]))
    check_size(path.name, nodes=size, edges=(max(map(math.prod, shapes.values())) - size - 1) // 2)
    return draft_of_matrix(_checked(sparse.load_npz(path)), path.name, options)


def read_variables(path: Path, options: ReadOptions) -> Draft:
    """One variable of a .mat or .npz file is the matrix. Others may have a value, or a point, for each node."""
    variables = variables_of(path)
    offered = matrix_names(variables, options)
    if not offered and (stacks := [each for each in variables.values() if each.ndim == 3]):
        return draft_of_matrix(stacks[0], path.name, options)  # which says what it is
    if not offered:
        held = ", ".join(f"{quoted(key)} ({shape_text(each.shape) or 1})" for key, each in variables.items())
        raise ChoiceError(
            f"{path.name} is not a network: it holds no square matrix, only {held[:400] or 'objects'}. Save a graph "
            "object or a table as its matrix. A matrix of two kinds of node need not be square, if you say so.",
            "two_mode",
        )
    if options.variable not in offered and (options.variable or len(offered) > 1):
        problem = f"no square matrix {quoted(options.variable)}" if options.variable else "several square matrices"
        raise ChoiceError(f"{path.name} has {problem}. Choose one of {listed(offered)}.", "variable")
    matrix = variables[chosen := options.variable or offered[0]]
    check_cells(path.name, 0 if sparse.issparse(matrix) else matrix.size)
    draft = draft_of_matrix(_checked(matrix), path.name, options)
    draft.understood["variable"] = chosen
    return with_node_variables(draft, {name: values for name, values in variables.items() if name not in offered})


def with_node_variables(draft: Draft, variables: dict[str, Any]) -> Draft:
    size = len(draft.names)
    for name, values in variables.items():
        if isinstance(values, np.ndarray) and size in values.shape and values.size <= 3 * size:
            _add_variable(draft, name, (values if len(values) == size else values.T).reshape(size, -1))
    name_nodes_by(draft, "label")
    return draft


def _add_variable(draft: Draft, name: str, values: Array) -> None:
    known = draft.nodes.cells if draft.nodes else {}
    if values.dtype.kind in "OUS" and values.shape[1] == 1:
        title = "label" if _NAMES.search(plain(name)) and "label" not in known else name
        draft.add_node_columns(**{title: texts(cell.strip() for cell in values[:, 0].astype(str).tolist())})
    elif values.dtype.kind in "biuf":
        is_point = _COORDINATES.search(name.lower()) and "x" not in known
        titles = [name] if values.shape[1] == 1 else "xyz" if is_point else [f"{name} {place}" for place in (1, 2, 3)]
        draft.add_node_columns(**dict(zip(titles, values.T.astype(np.float64), strict=False)))


def read_matrix_market(path: Path, options: ReadOptions) -> Draft:
    from scipy.io import mmread

    with open_text(path, options.encoding) as text:
        banner = text.readline(1000).lower().split()
        sizes = next((line for line in text if line.strip() and not line.startswith("%")), "").split()
    dense = "array" in banner
    if len(sizes) != (2 if dense else 3) or not all(size.isdecimal() for size in sizes):
        raise InputError(
            f"{path.name} has no size line: after its comments, a Matrix Market file gives the numbers of rows, "
            f"columns and entries, but this has {quoted(' '.join(sizes))}. Add that line, or read the file as an "
            "edge table."
        )
    rows, columns, *entries = map(int, sizes)
    check_size(path.name, nodes=max(rows, columns), edges=(sum(entries) - rows) // 2)
    if dense:
        check_cells(path.name, rows * columns)
    if (rows * (columns - 1) // 2 if dense else entries[0]) > path.stat().st_size:
        raise InputError(f"{path.name} is incomplete: it has fewer entries than its size line says.")
    return draft_of_matrix(mmread(path), path.name, options)


def variables_of(path: Path) -> dict[str, Any]:
    """The arrays of a .mat or .npz file. A field of a struct is named like "Problem.A"."""
    if zip_names(path):
        with np.load(path, allow_pickle=False) as arrays:
            return {name: arrays[name] for name in _npz_shapes(path)}
    from pymatreader import read_mat

    _check_mat_size(path)
    with warnings.catch_warnings(action="ignore"):  # of strings and tables, which it leaves out
        return dict(_arrays_in(read_mat(path), ""))


def _arrays_in(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key in sorted(key for key in value if not key.startswith(("__", "#")) and key != "None"):
            yield from _arrays_in(value[key], f"{name}.{key}".lstrip("."))
    elif isinstance(value, list) and all(np.size(cell) <= 1 for cell in value):
        yield name, texts(cell if isinstance(cell, str) else "" for cell in value)
    elif isinstance(value, np.ndarray) or sparse.issparse(value):
        yield name, value


def matrix_names(variables: dict[str, Any], options: ReadOptions) -> list[str]:
    """The variables that could be the network."""
    shapes = {name: each.shape for name, each in variables.items() if each.ndim == 2 and each.dtype.kind in "biufc"}
    fitting = [name for name, shape in shapes.items() if min(shape) > 1 and (options.two_mode or shape[0] == shape[1])]
    return [name for name in fitting if min(shapes[name]) > 3 or not _COORDINATES.search(name.lower())]


def npy_shape(file: IO[bytes], name: str) -> tuple[int, ...]:
    version = np.lib.format.read_magic(file)
    read_header = np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError(
            f"{name} holds pickled Python objects, which are never loaded because they can run code. "
            "Save a plain array of numbers, or use scipy.sparse.save_npz."
        )
    check_limit("max_unpacked_bytes", math.prod(shape) * dtype.itemsize, name)
    return shape


def _npz_shapes(path: Path) -> Shapes:
    shapes = {}
    with zipfile.ZipFile(path) as archive:
        for member in zip_names(path):
            with archive.open(member) as file:
                shapes[member.removesuffix(".npy")] = npy_shape(file, path.name)
    return shapes


def mat_contents(path: Path) -> tuple[Shapes, dict[str, str]]:
    from scipy.io import whosmat

    if first_bytes(path).startswith(b"MATLAB 7.3"):
        raise InputError(f"{path.name} is in MATLAB's version 7.3 format. Save it again with save(..., '-v7').")
    _check_mat_size(path)
    with path.open("rb") as file:
        contents = whosmat(file)
    return {name: shape for name, shape, _ in contents}, {name: kind for name, _, kind in contents}


def _check_mat_size(path: Path) -> None:
    """Each variable is deflated by itself, and its first eight bytes give its unpacked size."""
    if first_bytes(path).startswith(b"MATLAB 7.3"):
        _check_hdf5(path)
        return
    total = 0
    with path.open("rb") as file:
        order: Any = "little" if file.read(128).endswith(b"IM") else "big"
        while len(tag := file.read(8)) == 8 and int.from_bytes(tag[:4], order) in (14, 15):
            size, start = int.from_bytes(tag[4:], order), file.tell()
            deflated = int.from_bytes(tag[:4], order) == 15
            total += (
                int.from_bytes(zlib.decompressobj().decompress(file.read(1024), 8)[4:], order) if deflated else size
            )
            check_limit("max_unpacked_bytes", total, path.name)
            file.seek(start + size)


def _check_hdf5(path: Path) -> None:
    """HDF5 can declare any size, and can point to other files on this machine."""
    import h5py

    total, links = 0, []
    with h5py.File(path) as file:
        file.visititems_links(lambda name, link: links.append((name, link)))
        for name, link in links:
            item = file[name] if isinstance(link, h5py.HardLink) else None
            if item is None or (isinstance(item, h5py.Dataset) and (item.external or item.is_virtual)):
                raise InputError(f"{path.name} points to other files, which are never opened.")
            check_limit("max_unpacked_bytes", total := total + getattr(item, "nbytes", 0), path.name)


def _checked(matrix: Any) -> Any:
    """SciPy trusts the indices that it loads, and would read outside the arrays of a damaged file."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix
