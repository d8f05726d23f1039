"""A value as JSON plus plain numeric arrays, and back. Nothing is pickled.

A value is built of dataclasses, dicts with text keys, lists, tuples, numbers, text, None, NumPy arrays, data frames
and sparse matrices. Dataclasses and tuples are rebuilt from the type that the reader names.
"""

import dataclasses
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from walkscope.arrays import Array

MOST_SEPARATE_COLUMNS = 100


def encode(value: Any, arrays: list[Array]) -> Any:
    """The JSON form of a value. Its arrays are appended to `arrays`, and named by their place there."""
    if isinstance(value, np.ndarray):
        is_text = value.dtype.kind in "OUT"
        arrays.append(_packed_text(value) if is_text else value)
        return {"$": "text" if is_text else "array", "array": len(arrays) - 1}
    if isinstance(value, pd.DataFrame) and len(value.columns) > MOST_SEPARATE_COLUMNS:
        return _encode_wide(value, arrays)
    if isinstance(value, pd.DataFrame):
        columns = [[str(name), encode(column.to_numpy(), arrays)] for name, column in value.items()]
        return {"$": "frame", "rows": len(value), "columns": columns}
    if sparse.issparse(value):
        rows = sparse.csr_array(value)
        return {"$": "sparse", "shape": rows.shape, "parts": encode([rows.data, rows.indices, rows.indptr], arrays)}
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init}
    if isinstance(value, Mapping):
        return {"$": "dict", "items": [[encode(key, arrays), encode(item, arrays)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return [encode(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def decode(tree: Any, kind: Any, array: Callable[[int], Array]) -> Any:
    if typing.get_origin(kind) in (types.UnionType, typing.Union):
        kind = next(option for option in typing.get_args(kind) if option is not type(None))
    if isinstance(tree, list):
        return _decode_sequence(tree, kind, array)
    if not isinstance(tree, dict):
        return tree
    match tree["$"]:
        case "array":
            return array(tree["array"])
        case "text":
            return np.array(array(tree["array"]).tobytes().decode().split("\0")[:-1], dtype=object)
        case "frame":
            columns = {name: decode(column, Any, array) for name, column in tree["columns"]}
            return pd.DataFrame(columns, index=pd.RangeIndex(tree["rows"]))
        case "wide frame":
            blocks = [
                pd.DataFrame(decode(cells, Any, array).reshape(len(places), tree["rows"]).T, columns=places)
                for places, cells in tree["blocks"]
            ]
            return pd.concat(blocks, axis=1).sort_index(axis=1).set_axis(tree["names"], axis=1)
        case "sparse":
            return sparse.csr_array(tuple(map(np.array, decode(tree["parts"], Any, array))), shape=tree["shape"])
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        return kind(**{name: decode(item, hints[name], array) for name, item in tree["items"]})
    item_kind = (typing.get_args(kind) or [Any])[-1]
    return {key: decode(item, item_kind, array) for key, item in tree["items"]}


def _encode_wide(frame: pd.DataFrame, arrays: list[Array]) -> Any:
    """One array for all columns of a type, since each array costs a file."""
    places_by_type: dict[str, list[int]] = {}
    for place, kind in enumerate(frame.dtypes):
        places_by_type.setdefault(str(kind), []).append(place)
    blocks = [
        [places, encode(frame.iloc[:, places].to_numpy().T.ravel(), arrays)] for places in places_by_type.values()
    ]
    return {"$": "wide frame", "rows": len(frame), "names": list(map(str, frame.columns)), "blocks": blocks}


def _decode_sequence(items: list[Any], kind: Any, array: Callable[[int], Array]) -> Any:
    kinds = [argument for argument in typing.get_args(kind) if argument is not ...] or [Any]
    decoded = [decode(item, kinds[place % len(kinds)], array) for place, item in enumerate(items)]
    return tuple(decoded) if tuple in (kind, typing.get_origin(kind)) else decoded


def _packed_text(texts: Array) -> Array:
    """UTF-8 with a zero byte after each text: fixed-width text arrays would grow with the longest name."""
    joined = "".join([f"{text}".replace("\0", "\ufffd") + "\0" for text in texts.tolist()])
    return np.frombuffer(joined.encode(errors="replace"), dtype=np.uint8)
