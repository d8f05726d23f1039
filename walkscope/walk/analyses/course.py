"""A walk from a start, as tables: its field at one time, and its curves over time."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from pydantic import NonNegativeFloat

from walkscope.analysis import Analysis, Context
from walkscope.arrays import Array
from walkscope.network import Network
from walkscope.selection import SelectionText
from walkscope.walk.analyses.walks import (
    OfWalker,
    WalkerResult,
    built_walk,
    nodes_of,
    preparation,
    selection_needs,
)
from walkscope.walk.course import Moment, course
from walkscope.walk.model import WalkModel
from walkscope.walk.units import Units


class _FromStart(OfWalker[pd.DataFrame]):
    start: SelectionText = ""
    """A selection; by default every node."""
    outlets: SelectionText = ""

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        prepared = preparation(self, self.outlets)
        needs = selection_needs(context, f"{self.start},{self.outlets}")
        return [*needs, prepared.on(*context.datasets[: None if self.outlets else 1])] if prepared else needs

    def walk(self, context: Context) -> tuple[WalkModel, Array | None]:
        return built_walk(context, self, self.outlets), nodes_of(context, self.start) if self.start else None


class _FromStartResult(WalkerResult[pd.DataFrame]):
    analysis: _FromStart

    def table(self) -> pd.DataFrame:
        return self.value

    def methods(self) -> str:
        return self.analysis.description(self.network)


class FieldAt(_FromStart):
    name = "walk-field"
    title = "Probability of presence"

    t: NonNegativeFloat = 1

    def run(self, context: Context) -> pd.DataFrame:
        walk, start = self.walk(context)
        return field_table(context.network, walk.field(start, self.t))


class FieldAtResult(_FromStartResult):
    analysis: FieldAt
    table_name = "walk"


class Curves(_FromStart):
    name = "walk-curves"
    title = "The walk over time"

    def run(self, context: Context) -> pd.DataFrame:
        (walk, start), positions = self.walk(context), context.network.positions if self.is_timed else None
        return curves_table(walk, course(walk, start, walk.frame_times(start), positions), self.units)


class CurvesResult(_FromStartResult):
    analysis: Curves
    table_name = "walk-curves"


def field_table(network: Network, field: Array) -> pd.DataFrame:
    table = pd.DataFrame({"node": network.names, "probability": field})
    if network.labels is not None:
        table.insert(1, "label", network.labels)
    return table


def curves_table(walk: WalkModel, moments: Iterable[Moment], units: Units) -> pd.DataFrame:
    columns = [
        "t" if walk.in_steps else units.column("t", "s"),
        "distance_to_stationary" if walk.outlets is None else "share_arrived",
        units.column("mean_squared_displacement", "µm²"),
    ]
    table = pd.DataFrame([(each.t, each.progress, each.displacement) for each in moments], columns=columns)
    table = table.astype(dict.fromkeys(columns[1:], float))
    table[columns[2]] *= units.length**2
    return table.dropna(axis=1, how="all")
