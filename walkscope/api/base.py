"""What every part of GraphObject stands on: the network, its names, and the one call for a result."""

import os
import sys
import warnings
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from walkscope.analysis import Analysis, Engine, Result, Value
from walkscope.analysis.engine import Kind
from walkscope.annotations.analyses import annotated, annotation_reading
from walkscope.annotations.names import NodeFinder, finder_of
from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError, WalkscopeWarning
from walkscope.network import Network
from walkscope.readers.report import Report
from walkscope.store.dataset import Dataset
from walkscope.store.memory import MemoryDataset, MemoryStore

_LIBRARY = f"{Path(__file__).parents[1]}{os.sep}"


class Base:
    def __init__(self, network: Network | Dataset, *, report: Report | None = None) -> None:
        if isinstance(network, Network):
            network = MemoryDataset.of(network, "network", report=report.model_dump(mode="json") if report else {})
        self._store = MemoryStore()
        self._dataset = self._store.hold(network)
        self._engine = Engine(self._store)

    def result(self, analysis: Analysis[Value]) -> Result[Value]:
        """The result of any analysis, by the call that pages and commands make.

        It is computed once and then reused. Each of its cautions is raised as a `WalkscopeWarning`.

        Parameters
        ----------
        analysis : Analysis
            One from a family's ``analyses``, with its parameters.

        Returns
        -------
        Result
            With ``value``, ``table()``, ``cautions()``, ``verdicts()`` and the sentences of ``methods()``.

        Examples
        --------
        >>> from walkscope.communities.analyses.walktrap import Walktrap
        >>> karate.result(Walktrap(steps=3)).methods()[-37:]
        'at 4 communities (modularity 0.4198).'
        """
        warn_of_cautions(result := self._engine.result(self._placed(analysis)))
        return result

    @cached_property
    def network(self) -> Network:
        """The arrays that the library's functions take, with the names and columns of any annotations.

        Examples
        --------
        >>> karate.network.edges[0].tolist()
        [0, 1]
        """
        reading = annotation_reading(self._store, self._dataset)
        network = self._dataset.network
        return annotated(network, self._engine.result(reading).value) if reading.datasets[1:] else network

    @cached_property
    def report(self) -> Report | None:
        """What was read, merged and dropped; None for a network that was generated.

        Examples
        --------
        >>> karate.report.nodes
        34
        """
        return Report(**fields) if (fields := self._dataset.manifest.report) else None

    @cached_property
    def names(self) -> list[str]:
        """The nodes' names, in the order of every per-node array.

        Examples
        --------
        >>> karate.names[:3]
        ['0', '1', '2']
        """
        return self.network.names.tolist()

    @property
    def n_nodes(self) -> int:
        """The number of nodes.

        Examples
        --------
        >>> karate.n_nodes
        34
        """
        return self.network.n_nodes

    @property
    def n_edges(self) -> int:
        """The number of edges that analyses see, once repeats are merged and loops dropped.

        Examples
        --------
        >>> karate.n_edges
        78
        """
        return self.network.n_edges

    @property
    def directed(self) -> bool:
        """Whether edges point from their source to their target.

        Examples
        --------
        >>> karate.directed
        False
        """
        return self.network.directed

    @property
    def adjacency(self) -> Sparse:
        """A copy of the strengths, with the source as the row; symmetric unless the network is directed.

        Examples
        --------
        >>> karate.adjacency.nnz
        156
        """
        return self.network.arcs.copy()

    def __repr__(self) -> str:
        return f"<GraphObject: {self.n_nodes:,} nodes, {self.n_edges:,} {'arcs' if self.directed else 'edges'}>"

    def _value(self, analysis: Analysis[Value]) -> Value:
        return self.result(analysis).value

    def _placed(self, analysis: Kind) -> Kind:
        return analysis if analysis.is_placed else self._engine.placed(analysis, self._dataset)

    def _index_of(self, names: Iterable[object]) -> Array:
        """A node number for each name. As on the pages, a display name or another case will do."""
        wanted = [str(name) for name in names]
        try:
            return self.network.index_of(wanted)
        except InputError:
            return self.network.index_of([self._exact_name(name) for name in wanted])

    def _exact_name(self, name: str) -> str:
        candidates = self.network.names[self._finder.find(name)[1]].tolist()
        if len(candidates) > 1:
            raise InputError(f"{name!r} names {len(candidates)} nodes. Choose one of: {', '.join(candidates[:10])}.")
        return candidates[0] if candidates else name

    @cached_property
    def _finder(self) -> NodeFinder:
        return finder_of(self.network)


def warn_of_cautions(result: Result[Any]) -> None:
    for caution in result.cautions():
        warn(caution.text)


def warn(text: str) -> None:
    warnings.warn(text, WalkscopeWarning, stacklevel=_depth_of_caller())


def _depth_of_caller() -> int:
    """Python shows a warning once for each line that it blames, so that must be the user's line."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back and frame.f_code.co_filename.startswith(_LIBRARY):
        frame, depth = frame.f_back, depth + 1
    return depth
