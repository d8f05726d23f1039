"""A user's choices of what colour, size and width stand for, laid over any scene."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol, TypeVar

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, FiniteFloat, ValidationError, field_validator

from walkscope.arrays import Array, is_numeric
from walkscope.errors import InputError
from walkscope.figures.palette import SCALES
from walkscope.figures.scene import ColouredEdges, Groups, Scene, Sizes, Values
from walkscope.network import Network

MOST_CATEGORIES = 2_000
SAME_SIZE = "same"
CENTRED_SCALE = "blue-red"
Model = TypeVar("Model", bound=BaseModel)


class Columns(Protocol):
    def of_nodes(self, name: str) -> Values | Groups: ...

    def of_edges(self, name: str) -> Values | Groups: ...


class Style(BaseModel):
    """Columns go by name. What is left out stays as the scene has it."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    colour: str | None = None
    scale: str | None = None
    low: FiniteFloat | None = None
    high: FiniteFloat | None = None
    log: bool | None = None
    size: str | None = None
    edge_colour: str | None = None
    edge_scale: str | None = None
    edge_low: FiniteFloat | None = None
    edge_high: FiniteFloat | None = None
    edge_log: bool | None = None
    edge_width: str | None = None
    layout: Literal["flat", "3d"] | None = None

    @field_validator("scale", "edge_scale")
    @classmethod
    def _is_known(cls, scale: str | None) -> str | None:
        if scale is not None and scale not in SCALES:
            raise ValueError(f"choose one of {', '.join(SCALES)}")
        return scale

    @property
    def node_bar(self) -> "Bar":
        return Bar(self.scale, self.low, self.high, self.log)

    @property
    def edge_bar(self) -> "Bar":
        return Bar(self.edge_scale, self.edge_low, self.edge_high, self.edge_log)


@dataclass(frozen=True)
class Bar:
    scale: str | None
    low: float | None
    high: float | None
    log: bool | None

    def applied(self, colouring: Values | Groups | None) -> Values | Groups | None:
        """On the blue to red scale zero stays in the middle, so there the farther end sets both."""
        if not isinstance(colouring, Values):
            return colouring
        log = colouring.log if self.log is None else self.log
        diverging = (colouring.diverging if self.scale is None else self.scale == CENTRED_SCALE) and not log
        chosen = replace(colouring, log=log, diverging=diverging, scale=self.scale or colouring.scale)
        ends = [end for end in (self.low, self.high) if end is not None]
        if not ends:
            return chosen
        own = chosen.span(log=log) or (0, 1)
        low, high = own[0] if self.low is None else self.low, own[1] if self.high is None else self.high
        if diverging:
            low, high = -max(map(abs, ends)), max(map(abs, ends))
        if low >= high:
            raise InputError(f"The colour bar's low end, {low:g}, must lie under its high end, {high:g}.")
        if log and low <= 0:
            raise InputError("A log scale cannot reach 0. Give its colour bar a low end above 0.")
        return replace(chosen, limits=(low, high))


def checked(kind: type[Model], choices: Mapping[str, Any]) -> Model:
    try:
        return kind(**choices)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "extra_forbidden":
            raise InputError(f"A figure has no option “{fault['loc'][0]}”.") from None
        reason = fault["msg"].removeprefix("Value error, ").lower()
        raise InputError(f"The figure's “{fault['loc'][0]}” cannot be used: {reason}.") from None


def styled(scene: Scene, style: Style, network: Network, columns: Columns) -> Scene:
    colouring = style.node_bar.applied(columns.of_nodes(style.colour) if style.colour else scene.colouring)
    sizes = scene.sizes
    if style.size == SAME_SIZE:
        sizes = Sizes(np.ones(network.n_nodes), "")
    elif style.size:
        sizes = as_sizes(columns.of_nodes(style.size))
    return replace(scene, colouring=colouring, sizes=sizes, edges=_edges(scene, style, network, columns))


def _edges(scene: Scene, style: Style, network: Network, columns: Columns) -> ColouredEdges | None:
    segments, edges = network.segments, scene.edges
    negative = False if segments.signs is None else segments.signs < 0
    is_chosen = bool(style.edge_colour or style.edge_width)
    is_of_segments = edges is not None and len(edges.pairs) == len(segments)
    if (is_chosen and not is_of_segments) or (edges is None and scene.show_edges and np.any(negative)):
        edges = ColouredEdges(segments.ends, None, network.directed, negative=negative)
    if edges is None:
        return None
    colouring = columns.of_edges(style.edge_colour) if style.edge_colour else edges.colouring
    widths = as_sizes(columns.of_edges(style.edge_width)) if style.edge_width else edges.widths
    return replace(edges, colouring=style.edge_bar.applied(colouring), widths=widths)


def as_sizes(column: Values | Groups) -> Sizes:
    if isinstance(column, Groups):
        raise InputError(f"“{column.title}” names groups, and a size needs numbers.")
    return Sizes(column.values, f"{column.title}, without its sign" if (column.values < 0).any() else column.title)


def column_colouring(title: str, column: Array) -> Values | Groups:
    """Numbers go on a colour bar, with zero in the middle if they have both signs, and texts in a legend."""
    if is_numeric(column):
        return Values(column, title, diverging=bool((column < 0).any() and (column > 0).any()))
    column = np.where(column, "yes", "no") if column.dtype.kind == "b" else column
    kinds = categories(column)
    ungrouped = "No value" if len(kinds) < MOST_CATEGORIES else "Rare or no value"
    return Groups(pd.Index(kinds).get_indexer(column), title, kinds, ungrouped)


def categories(column: Array) -> list[str]:
    """The commonest texts of a column, the commonest first."""
    return pd.Series(column[column != ""]).value_counts().index[:MOST_CATEGORIES].tolist()
