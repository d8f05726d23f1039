"""A figure of a dataset, from choices made in Python or on the command line."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, StrictBool

from walkscope.analysis import Engine
from walkscope.annotations.names import finder_of
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.figures.columns import DatasetColumns
from walkscope.figures.paper import DEFAULT_DPI, DEFAULT_WIDTH, Paper, Printed
from walkscope.figures.placement import placement
from walkscope.figures.scene import Scene
from walkscope.figures.style import Style, checked, styled
from walkscope.figures.view import MOST_NAMES, Depth, HiddenShare, NodeSize, Shot, View, axes_along, highest
from walkscope.layout.analyses import positions_of
from walkscope.network import Network
from walkscope.writers.cytoscape import cx2_bytes

CYTOSCAPE = "cx2"


class Choices(BaseModel):
    """Those that are not a `Style`'s."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    width: float | str = Field(DEFAULT_WIDTH, union_mode="left_to_right")
    dpi: float = DEFAULT_DPI
    names: StrictBool | NonNegativeInt | bool | list[str] | None = Field(None, union_mode="left_to_right")
    nodes: list[str] | None = Field(None, min_length=1)
    along: str | None = None
    edges: bool | None = None
    tubes: bool | None = None
    scale_bar: bool | None = None
    node_size: NodeSize = View.node_size
    depth: Depth = View.depth
    hide: HiddenShare = View.hide
    peaks: bool = View.peaks


def dataset_figure(
    columns: DatasetColumns, scene: Scene, format: str, keywords: dict[str, Any], *, engine: Engine
) -> Printed:
    """`keywords` are those of `Style` and of `Choices`."""
    style = checked(Style, {key: value for key, value in keywords.items() if key in Style.model_fields})
    choices = checked(Choices, {key: value for key, value in keywords.items() if key not in Style.model_fields})
    paper = None if format == CYTOSCAPE else Paper.of(format, choices.width, choices.dpi)
    network = columns.network

    scene = styled(scene, style, network, columns)
    alone = None if choices.nodes is None else np.unique(_numbers(network, choices.nodes))
    if alone is not None:
        scene = replace(scene, focus=np.isin(np.arange(network.n_nodes), alone))
    named = None
    if isinstance(choices.names, list):
        named = _numbers(network, choices.names)
    elif choices.names is not None:
        named = highest(network, scene, MOST_NAMES if choices.names is True else int(choices.names))
    options = choices.model_dump(exclude={"width", "dpi", "names", "nodes", "along"})
    place = placement(network, partial(positions_of, engine, columns.dataset), style.layout, alone)
    view = View(None if place.is_flat else axes_along(choices.along), named=named, **options)
    return saved([Shot(network, place, scene, view)], paper, columns)


def saved(shots: list[Shot], paper: Paper | None, columns: DatasetColumns) -> Printed:
    """Without a paper, the first shot goes to Cytoscape, with all the dataset's columns."""
    if paper is None:
        return Printed(cx2_bytes(shots[0], columns.dataset.name, columns.nodes, columns.edges), [])
    from walkscope.figures.printing import print_figure

    return print_figure(shots, paper)


def _numbers(network: Network, names: list[str]) -> Array:
    """A display name or another letter case will do."""
    finder = finder_of(network)
    found = [finder.find(name)[1] for name in names]
    if missing := [name for name, nodes in zip(names, found, strict=True) if not len(nodes)]:
        raise InputError(f"The network has no node “{missing[0]}”.")
    return np.concatenate([[], *found]).astype(int)
