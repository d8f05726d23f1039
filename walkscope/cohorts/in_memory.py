"""A cohort from what a script has at hand: paths, an array or networks, and lists of groups."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from walkscope.cohorts.files import layers_of, listed_specimens, local_files, opened_files
from walkscope.cohorts.reading import read_specimens
from walkscope.cohorts.sheet import Specimen, checked, read_groups, with_sheet
from walkscope.cohorts.specimens import Specimens, outline_of
from walkscope.cohorts.stacks import by_specimen
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.options import DEFAULTS, ReadOptions
from walkscope.wording import listed, shape_text

Labels: TypeAlias = Iterable[object] | Mapping[str, object] | Path | str | None
_ARRAY, _NODES = "the array", "the node table"


def read_into_memory(
    source: Any, groups: Labels, pairs: Labels, nodes: Path | str | None, options: ReadOptions
) -> Specimens:
    parts = [source] if isinstance(source, Path | str) else source if isinstance(source, np.ndarray) else list(source)
    paths, arrays = [Path(each) for each in parts if isinstance(each, Path | str)], {}
    if len(paths) < len(parts):
        if len(shapes := {np.asarray(each).shape for each in parts}) > 1:
            raise InputError(f"The matrices differ in size: {', '.join(map(shape_text, sorted(shapes)))}.")
        arrays[_ARRAY] = by_specimen(np.asarray(parts))
    with opened_files({} if arrays else local_files(paths, options)) as files:
        rows = layers_of(_ARRAY, {"": arrays[_ARRAY]}, named=False) if arrays else listed_specimens(files, options)
        if paths[1:] and all(
            path.is_file() for path in paths
        ):  # the groups follow the order that the files were given in
            order = {path.absolute(): place for place, path in enumerate(paths)}
            rows.sort(key=lambda row: order.get(files.get(row.file, Path()).absolute(), len(order)))
        if nodes is not None:
            rows, files = [replace(row, nodes=(_NODES,)) for row in rows], files | {_NODES: Path(nodes)}
        rows = _labelled(rows, groups, pairs, options)
        found = list(read_specimens(rows, files, options, arrays=arrays))
    networks = {source: network for source, _, network in found if network}
    specimens = Specimens(rows, {source: outline for source, outline, _ in found}, options, networks.__getitem__)
    specimens.check_any_read()
    return specimens


def of_networks(networks: Mapping[str, Network], groups: Labels, pairs: Labels) -> Specimens:
    rows = _labelled([Specimen(name, name) for name in networks], groups, pairs, DEFAULTS)
    options = ReadOptions(negative="absolute" if any(each.signs is not None for each in networks.values()) else None)
    outlines = {name: outline_of(network, options) for name, network in networks.items()}
    specimens = Specimens(rows, outlines, options, networks.__getitem__)
    specimens.check_any_read()
    return specimens


def _labelled(rows: Sequence[Specimen], groups: Labels, pairs: Labels, options: ReadOptions) -> list[Specimen]:
    if isinstance(groups, Path | str):
        rows, groups = with_sheet(rows, read_groups(Path(groups), options)), None
    for column, labels in {"group": groups, "pair": pairs}.items():
        if isinstance(labels, Mapping):
            if unknown := set(labels) - {row.name for row in rows}:
                raise InputError(
                    f"No specimen is named {listed(unknown, 3)}. They are {listed(row.name for row in rows)}."
                )
            labels = [labels.get(row.name) for row in rows]
        if labels is not None:
            cells = ["" if pd.isna(label) else str(label).strip() for label in labels]  # type: ignore[union-attr]
            rows = with_sheet(rows, pd.DataFrame({column: cells}))
    return checked(rows)
