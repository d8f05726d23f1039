"""The walk that a URL asks for: where the walkers start, and where they leave."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from pages.kit.controls import Choice
from pages.kit.visit import Visit
from walkscope.analysis import Analysis
from walkscope.annotations.analyses import annotated_network, applied_files
from walkscope.arrays import Array
from walkscope.network import Network
from walkscope.selection import names_attributes, selected_nodes, terms_of
from walkscope.store.result import StoredValue
from walkscope.walk.analyses.outlets import OutletTimes
from walkscope.walk.analyses.spectrum import Eigenpairs
from walkscope.walk.drainage import Drainage
from walkscope.walk.field import Walk
from walkscope.walk.spectrum import Spectrum

SOURCE = Choice("from", "Walkers start from", {"chosen": "Chosen nodes", "all": "Every node"}, look="segments")


@dataclass(frozen=True)
class Plan:
    visit: Visit

    @cached_property
    def spectrum(self) -> Spectrum:
        return self.visit.value(Eigenpairs())

    @cached_property
    def network(self) -> Network:
        """With the display names and columns of its annotation files, as the viewer shows it."""
        return annotated_network(self.visit.store, self.visit.dataset)

    @cached_property
    def start(self) -> str:
        """The selection of start nodes; unless chosen, a node in the middle of the largest piece."""
        if terms := terms_of(self.visit.get("start") or ""):
            return ",".join(terms)
        candidates = self.spectrum.nodes[:: 1 + len(self.spectrum.nodes) // 20_000]
        positions = self.visit.positions()[candidates]
        return str(candidates[np.argmin(np.linalg.norm(positions - np.median(positions, axis=0), axis=1))])

    @property
    def outlets(self) -> str:
        return ",".join(terms_of(self.visit.get("outlets") or ""))

    @property
    def from_all(self) -> bool:
        return SOURCE(self.visit) == "all"

    @cached_property
    def start_nodes(self) -> Array:
        if self.from_all:
            return np.arange(self.network.n_nodes)
        return selected_nodes(self.start, self.network, self.visit.positions())

    @cached_property
    def outlet_nodes(self) -> Array:
        return selected_nodes(self.outlets, self.network, self.visit.positions())

    @property
    def first_followed(self) -> int:
        """The node whose curve shows until another is selected."""
        chosen = selected_nodes(self.start, self.network, self.visit.positions())
        return int(chosen[0]) if len(chosen) else 0

    @property
    def outlet_times(self) -> Analysis[Array]:
        store, dataset = self.visit.store, self.visit.dataset
        files = applied_files(store, dataset) if names_attributes(self.outlets) else ()
        return OutletTimes(outlets=self.outlets).on(dataset, *files)

    def prepared(self) -> Walk | Drainage:
        visit = self.visit
        if self.outlets:
            visit.value(self.outlet_times)
            return _drainage(visit.network, visit.engine.locate(self.outlet_times).stored)
        visit.value(Eigenpairs())
        return _walk(visit.network, visit.engine.locate(Eigenpairs().on(visit.dataset)).stored)


@lru_cache(maxsize=3)
def _walk(network: Network, spectrum: StoredValue) -> Walk:
    return Walk(network.adjacency, spectrum.load(Spectrum))


@lru_cache(maxsize=2)
def _drainage(network: Network, outlet_times: StoredValue) -> Drainage:
    mean_times = outlet_times.load(np.ndarray)
    drainage = Drainage(network.adjacency, np.flatnonzero(mean_times == 0))
    drainage.mean_times = mean_times
    return drainage
