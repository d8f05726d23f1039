"""A list of hits in a network's own node numbers, made from names or from a table of results."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from walkscope.annotations.names import Lookup, finder_of
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.hits.tables import Change, Cut, HitTable, is_p_value
from walkscope.network import Network
from walkscope.wording import counted, listed

NEARLY_ALL = 0.9
"""A table in which more than this share of the rows pass holds only hits, and does not tell what was measured."""


@dataclass(frozen=True, eq=False)
class HitList:
    nodes: Array
    """Rising, so that the order of the names changes no result."""
    weights: Array
    """Positive, with a sum of 1."""
    background: Array | None
    """The nodes that could have been hits, the hits among them; None for all."""
    origin: str
    """Where they came from, to follow "the 12 hits"."""
    missing: list[str]
    """Hits that are not in the network."""
    aliases: dict[str, str]
    """The node that each alias was read as."""
    own_columns: pd.DataFrame
    """The user's columns, with a row for every node."""

    def __str__(self) -> str:
        return f"the {counted(len(self.nodes), 'hit')} {self.origin}"

    @property
    def among(self) -> str:
        return "the network's nodes" if self.background is None else f"the {len(self.background):,} measured nodes"


def hits_of_names(
    network: Network, names: Sequence[str], weights: Sequence[float] | None = None, background: Sequence[str] = ()
) -> HitList:
    if not names:
        raise InputError("There are no hits. Give their names, or a table of results.")
    if weights is not None and len(weights) != len(names):
        raise InputError(f"There are {counted(len(weights), 'weight')} for {counted(len(names), 'hit')}.")
    if weights is not None and min(weights) < 0:
        raise InputError("A hit has a negative weight. Weight by the sizes, or take the hits that go up or down apart.")
    finder = finder_of(network)
    lookup = finder.look_up_each(names)
    if not lookup.found:
        raise InputError(_no_match(lookup.missing, network))
    given = dict(zip(names, weights or [1.0] * len(names), strict=True))
    by_node = pd.Series({node: given[name] for name, nodes in lookup.found.items() for node in nodes})
    measured = finder.look_up_each(background).nodes if background else None
    if measured is not None and not len(measured):
        raise InputError(f"No name of the background, such as {listed(background, 3)}, is a node of this network.")
    origin = "given by name" if weights is None else "given by name, with weights"
    return _hit_list(network, by_node, measured, origin, lookup, pd.DataFrame())


def hits_of_table(
    network: Network, table: HitTable, cuts: list[Cut], weight: str | None, change: Change, *, measured: bool = True
) -> HitList:
    """A node with several rows, as probes give, is a hit if one of them passes, and takes the best of those."""
    could_pass, passes, is_node = table.measured(cuts), table.passing(cuts), table.nodes >= 0
    is_hit = passes & table.changing(change, weight)
    rule = " and ".join([*map(str, cuts), *([] if change == "both" else [f"a change {change}wards"])])
    origin = f"in {table.name}" + (f" with {rule}" if rule else "")
    if not is_hit.any():
        raise InputError(f"No row of {table.name} has {rule}. Loosen the cut.")
    if not (is_hit & is_node).any():
        raise InputError(_no_match(table.names[is_hit].tolist(), network))
    rows = pd.Series(np.argsort(~is_hit, kind="stable"))
    rows = rows[is_node[rows]].groupby(table.nodes[rows][is_node[rows]]).first()
    hit_rows = rows[is_hit[rows]]
    weights = np.ones(len(is_hit))
    if weight:
        weights = table.weights(weight)
        origin += f", weighted by {f'−log₁₀ {weight}' if is_p_value(weight) else f'|{weight}|'}"
    tells_measured = measured and passes.sum() <= NEARLY_ALL * could_pass.sum()
    lookup = finder_of(network).look_up_each(table.names[hit_rows])
    return _hit_list(
        network,
        pd.Series(weights[hit_rows], hit_rows.index),
        table.nodes[could_pass & is_node] if tells_measured else None,
        origin,
        Lookup(lookup.found, list(dict.fromkeys(filter(None, table.names[is_hit & ~is_node]))), lookup.aliases),
        _by_node(table.columns.iloc[rows].set_axis(rows.index), network.n_nodes),
    )


def _hit_list(
    network: Network, weights: pd.Series, background: Array | None, origin: str, lookup: Lookup, columns: pd.DataFrame
) -> HitList:
    weights = weights[weights > 0].sort_index()
    if weights.empty:
        raise InputError("No hit has a weight above 0.")
    nodes, scaled = weights.index.to_numpy(dtype=np.int64), (weights / weights.max()).to_numpy(dtype=float)
    aliases = {name: network.display_names[lookup.found[name][0]] for name in lookup.aliases}
    among = None if background is None else np.union1d(background, nodes)
    return HitList(nodes, scaled / scaled.sum(), among, origin, lookup.missing, aliases, columns)


def _by_node(rows: pd.DataFrame, n_nodes: int) -> pd.DataFrame:
    return rows.reindex(range(n_nodes)).fillna(dict.fromkeys(rows.select_dtypes(exclude="number"), ""))


def _no_match(names: list[str], network: Network) -> str:
    return (
        f"None of the hits is in this network. They have names such as {listed(names[:3])}, and its nodes "
        f"{listed(network.display_names[:3])}. To use other names, add an annotation table that has both."
    )
