"""A table of segments as a few arrays, which open at once however many rows and columns there are."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.segments import CentreLines, Segments


def packed(segments: Segments) -> dict[str, Any]:
    """Columns of one type share an array, since each mapped file holds a descriptor. Text is kept as codes."""
    blocks: dict[str, list[Array]] = {}
    texts: list[str] = []
    layout = []
    for name, column in segments.columns.items():
        values, categories = column.to_numpy(), None
        if values.dtype.kind not in "biuf":
            coded = pd.Categorical(column)
            values, categories = coded.codes, [len(texts), len(texts) + len(coded.categories)]
            texts += coded.categories.tolist()
        block = blocks.setdefault(values.dtype.name, [])
        layout.append([str(name), values.dtype.name, len(block), categories])
        block.append(values)
    columns = {"layout": layout, "blocks": {kind: np.stack(block) for kind, block in blocks.items()}}
    return vars(segments) | {"columns": columns | {"texts": np.array(texts, dtype=object)}}


def unpacked(stored: dict[str, Any] | None) -> Segments | None:
    if stored is None:
        return None
    columns, parts = {}, stored["columns"]
    for name, kind, place, categories in parts["layout"]:
        columns[name] = values = parts["blocks"][kind][place]
        if categories:
            texts = pd.Index(parts["texts"][slice(*categories)], dtype=object)
            columns[name] = pd.Categorical.from_codes(values, texts, validate=False)
    lines = stored["centre_lines"] and CentreLines(**stored["centre_lines"])
    return replace(Segments(**stored), columns=pd.DataFrame(columns, copy=False), centre_lines=lines)
