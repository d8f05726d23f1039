"""GraphObject: one network and its results, for scripts and notebooks. It delegates, and holds no algorithm."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
import pandas as pd

from walkscope.alignment.align import align
from walkscope.alignment.files import read_biological
from walkscope.alignment.inputs import Options
from walkscope.alignment.orbits import orbit_counts
from walkscope.alignment.result import Alignment
from walkscope.arrays import Array, Sparse
from walkscope.centrality.measures import centrality
from walkscope.centrality.result import Centrality
from walkscope.communities import diffusion, modularity, walktrap
from walkscope.communities.node2vec import Node2vecOptions
from walkscope.communities.node2vec_search import node2vec_communities
from walkscope.dense import thresholded
from walkscope.generators.nulls import matched_null
from walkscope.layout.forces import compute_layout
from walkscope.links import evaluation, lcp
from walkscope.links.indices import MAIN_INDICES, find_index
from walkscope.links.predictor import Predictor
from walkscope.motifs import apex, census, clustering, flow, overexpression, thresholds
from walkscope.network import Network
from walkscope.readers import read
from walkscope.readers.options import ReadOptions
from walkscope.readers.recordings import read_recordings
from walkscope.readers.report import Reading, Report
from walkscope.settings import settings
from walkscope.store.access import WHOLE_STORE
from walkscope.store.dataset import Dataset
from walkscope.walk.field import Walk
from walkscope.walk.spectrum import Spectrum, compute_spectrum

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Value = TypeVar("Value")


class GraphObject:
    """Per-node results are arrays in the order of `names`; the label −1 means "in no community".

    >>> import networkx as nx
    >>> round(GraphObject.from_networkx(nx.karate_club_graph(), unweighted=True).relaxation_time(), 4)
    7.5602
    """

    def __init__(self, network: Network, *, report: Report | None = None, dataset: Dataset | None = None) -> None:
        self.network = network
        self.report = report
        """What was read, merged and dropped."""
        self._dataset = dataset
        self._spectra: dict[tuple[int | None, int], Spectrum] = {}

    # Making one. `options` are the fields of ReadOptions, which are also the flags of `walkscope add`.

    @classmethod
    def read(
        cls, path: Path | str, nodes: Path | str | None = None, directed: bool | None = None, **options: Any
    ) -> Self:
        return cls._of(read.read_network(path, nodes=nodes, options=ReadOptions(directed=directed, **options)))

    @classmethod
    def from_scipy(
        cls, matrix: Any, *, names: Iterable[object] | None = None, positions: Any = None, **options: Any
    ) -> Self:
        return cls._of(read.from_scipy(matrix, names=names, positions=positions, options=ReadOptions(**options)))

    @classmethod
    def from_networkx(cls, graph: Any, **options: Any) -> Self:
        return cls._of(read.from_networkx(graph, options=ReadOptions(**options)))

    @classmethod
    def from_recordings(
        cls,
        sources: Any,
        band: str | tuple[float, float],
        *,
        rate: float | None = None,
        positions: Any = None,
        montage: str | None = None,
        **options: Any,
    ) -> Self:
        """One band's information flow, from files or arrays. Options: channels, epoch, estimator, seed."""
        recordings = read_recordings(sources, rate=rate, positions=positions, montage=montage)
        return cls._of(flow.estimate_flow(recordings, band, **options).reading())

    @classmethod
    def open(cls, name: str) -> Self:
        """A stored dataset. Its stored results are reused, and nothing is written."""
        dataset = WHOLE_STORE.open(name)
        report = Report(**dataset.manifest.report) if dataset.manifest.report else None
        return cls(dataset.network, report=report, dataset=dataset)

    def null_model(self, model: str = "rewired", *, seed: int = 0) -> Self:
        """A connected network of the same size and mean degree: "rewired", "voronoi" or "polar"."""
        return type(self)(matched_null(self.network, model, seed=seed))

    # What it is

    @cached_property
    def names(self) -> list[str]:
        return self.network.names.tolist()

    @property
    def n_nodes(self) -> int:
        return self.network.n_nodes

    @property
    def n_edges(self) -> int:
        return self.network.n_edges

    @property
    def directed(self) -> bool:
        return self.network.directed

    @property
    def adjacency(self) -> Sparse:
        """A copy of the strengths, with the source as the row; symmetric unless the network is directed."""
        return self.network.arcs.copy()

    @property
    def positions(self) -> Array | None:
        """(n, 3): the file's coordinates, or a stored layout. Without either it is None; see `layout`."""
        return self.network.positions if self.network.positions is not None else self._stored("layout", Array, seed=0)

    def layout(self, *, seed: int = 0) -> Array:
        stored = self._stored("layout", Array, seed=seed)
        return compute_layout(self.network.adjacency, seed=seed) if stored is None else stored

    def __repr__(self) -> str:
        return f"<GraphObject: {self.n_nodes:,} nodes, {self.n_edges:,} {'arcs' if self.directed else 'edges'}>"

    # The walk

    def eigenpairs(self, k: int | None = None, *, seed: int = 0) -> tuple[Array, Array]:
        """Of D^-½ A D^-½ on the largest component, by falling magnitude. Other nodes' rows are zero."""
        spectrum = self._spectrum(k, seed)
        vectors = np.zeros((self.n_nodes, len(spectrum.values[:k])), dtype=spectrum.vectors.dtype)
        vectors[spectrum.nodes] = spectrum.vectors[:, :k]
        return spectrum.values[:k].copy(), vectors

    def relaxation_time(self) -> float:
        """τ = 1/(1 − λ₁) of the largest component."""
        return self._spectrum(1).relaxation_time

    def field(self, start: str | Iterable[str] | None, t: int) -> Array:
        """p(·, t | start), from a name, from several with equal mass, or from every node."""
        names = start if isinstance(start, Iterable) and not isinstance(start, str) else [str(start)]
        return self._walk.field(None if start is None else self.network.index_of(names), t)

    # Communities and centralities

    def diffusion_communities(
        self, k: int | None = None, *, t: int | None = None, lazy: bool | None = None, seed: int = 0
    ) -> Array:
        """k-means in diffusion space, by default at t = τ."""
        spectrum = self._spectrum()
        k, t, lazy = diffusion.resolve(spectrum, k, t, lazy)
        found = self._stored("communities", diffusion.DiffusionCommunities, k=k, t=t, lazy=lazy, seed=seed)
        found = found or diffusion.diffusion_communities(
            self.network.adjacency, spectrum, k, t=t, lazy=lazy, seed=seed, names=self.network.names
        )
        return found.labels.copy()

    def walktrap(self, steps: int = 4, *, count: int | None = None, weighted: bool = True) -> Array:
        """WalkTrap, cut at the highest modularity or into `count` communities."""
        matrix = self.network.adjacency if weighted else self.network.binary
        weighted = weighted and self.network.weights is not None
        stored = self._stored("walktrap-merges", walktrap.Hierarchy, steps=steps, weighted=weighted)
        return (stored or walktrap.walktrap(matrix, steps=steps, names=self.network.names)).labels(count)

    def leiden(self, *, resolution: float = 1.0, seed: int = 0) -> Array:
        return modularity.leiden(self.network.adjacency, resolution=resolution, seed=seed, names=self.network.names)

    def louvain(self, *, resolution: float = 1.0, seed: int = 0) -> Array:
        return modularity.louvain(self.network.adjacency, resolution=resolution, seed=seed, names=self.network.names)

    def node2vec_communities(self, k: int, *, seed: int = 0, **options: Any) -> Array:
        """k-means in a node2vec embedding. It needs the node2vec extra; the options are those of Node2vecOptions."""
        return node2vec_communities(
            self.network.adjacency, k, Node2vecOptions(**options), seed=seed, names=self.network.names
        )

    def centrality(self, name: str, *, exact: bool = False, seed: int = 0) -> Array:
        """degree, betweenness, closeness, remoteness, eigenvector or gmfpt; not rescaled.

        On a large network it may be an estimate. `centrality_with_error` says so, and how good it is.
        """
        return self.centrality_with_error(name, exact=exact, seed=seed).values.copy()

    def centrality_with_error(self, name: str, *, exact: bool = False, seed: int = 0) -> Centrality:
        for step in ("path-centralities", "gmfpt"):
            for parameters in ({"exact": True}, {"exact": exact, "seed": seed}):
                if name in (found := self._stored(step, dict[str, Centrality], **parameters) or {}):
                    return found[name]
        return centrality(self.network, name, exact=exact, seed=seed)

    # Links, motifs and orbits ignore weights, and count the edges above a threshold.

    @cached_property
    def threshold(self) -> float:
        """Their default: 0, for every edge, unless the network is nearly complete or comes from recordings."""
        return thresholds.default_threshold(self.network.arcs, self._floor)

    def predict_links(
        self,
        index: str,
        top: int = 100,
        *,
        node: str | None = None,
        ties: bool = False,
        threshold: float | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """The best unlinked pairs, or one node's: source, target, score. `ties` adds ranks and the size of ties."""
        predictor, name = Predictor(self._above(threshold).binary, seed=seed), find_index(index).name
        if node is None:
            ranking = predictor.top_links([name], top=top)[name]
        else:
            ranking = predictor.top_partners(name, self.network.index_of([node])[0], top=top)
        table = ranking.table(self.network.names)
        return table if ties else table[["source", "target", "score"]]

    def evaluate_links(
        self, indices: Sequence[str] = MAIN_INDICES, *, threshold: float | None = None, **options: Any
    ) -> evaluation.Evaluation:
        """Remove links at random, and see how many each index predicts again. Options: levels, repeats, seed."""
        return evaluation.evaluate(self._above(threshold).binary, indices=indices, names=self.network.names, **options)

    def lcp_correlation(self, *, threshold: float | None = None) -> float:
        return lcp.decompose(self._above(threshold).binary).correlation

    def motif_thresholds(self) -> thresholds.Interval:
        return thresholds.paper_interval(self.network.arcs, self._floor)

    def motif_counts(self, *, threshold: float | None = None) -> dict[int, int]:
        """Induced three-node subgraphs, by mfinder id. `threshold=0` keeps every link of a dense weighted network."""
        return census.census(self._arcs_above(threshold))

    def motif_significance(
        self, *, threshold: float | None = None, null: str = "mutual", **options: Any
    ) -> pd.DataFrame:
        """Counts against switched networks. Options: networks, seed."""
        null = null if self.directed else "mutual"
        return overexpression.overexpression(self._arcs_above(threshold), null=null, **options)

    def apex_ratio(self, motif: int = 78, *, thresholds: Any = None) -> Array:
        """`thresholds` is one number, or a (low, high) pair to average over."""
        return apex.apex_ratio(self.network.arcs, self._chosen(thresholds), motif=motif).ratios

    def motif_clusters(self, motif: int | str = 78, *, thresholds: Any = None, k: int = 2, seed: int = 0) -> Array:
        return clustering.motif_clusters(
            self.network.arcs, motif, thresholds=self._chosen(thresholds), k=k, seed=seed
        ).labels

    # Alignment

    def orbit_counts(self, *, threshold: float | None = None) -> Array:
        """n × 73 graphlet orbit counts."""
        return orbit_counts(self._above(threshold).binary)

    def align(self, other: "GraphObject", *, biological: Any = None, **options: Any) -> Alignment:
        """Options: method ("edges", "minaa", "names"), alpha, beta, is_similarity, threshold, density, seed."""
        if isinstance(biological, Path | str):
            biological = read_biological(biological, self.network, other.network)
        return align(self.network, other.network, Options(**options), biological=biological)

    # Drawing

    def plot(self, values: Any = None, *, title: str = "", log: bool = False, groups: bool = False) -> "Figure":
        """A Plotly 3D figure, coloured by one number per node; with `groups`, by one label."""
        from walkscope.figures.network import scene_figure
        from walkscope.figures.scene import Groups, Scene, Values

        colouring = None
        if values is not None:
            colouring = Groups(np.asarray(values), title) if groups else Values(np.asarray(values), title, log=log)
        return scene_figure(self.network, self._drawn_positions, Scene(colouring))

    @classmethod
    def _of(cls, reading: Reading) -> Self:
        return cls(reading.network, report=reading.report)

    @cached_property
    def _drawn_positions(self) -> Array:
        return self.layout() if self.network.positions is None else self.network.positions

    @cached_property
    def _walk(self) -> Walk:
        return Walk(self.network.adjacency, self._stored("spectrum", Spectrum, seed=0))

    def _spectrum(self, k: int | None = None, seed: int = 0) -> Spectrum:
        """At least k pairs; for None, exactly the default number."""
        if (k, seed) not in self._spectra:
            default = self._spectra.get((None, seed)) or self._stored(
                "spectrum", Spectrum, k=min(settings().eigenpairs, self.n_nodes), seed=seed
            )
            is_enough = default is not None and (k is None or 0 < k <= len(default.values))
            self._spectra[k, seed] = (
                default if default and is_enough else compute_spectrum(self.network.adjacency, k, seed=seed)
            )
        return self._spectra[k, seed]

    @property
    def _floor(self) -> float:
        return flow.chance_level(vars(self.report) if self.report else {})

    def _above(self, threshold: float | None) -> Network:
        return thresholded(self.network, self.threshold if threshold is None else threshold)

    def _arcs_above(self, threshold: float | None) -> Sparse:
        return thresholds.above(self.network.arcs, self.threshold if threshold is None else threshold)

    def _chosen(self, wanted: thresholds.Thresholds) -> float | thresholds.Interval:
        return thresholds.chosen_thresholds(self.network.arcs, wanted, self._floor)

    def _stored(self, step: str, kind: type[Value], **parameters: Any) -> Value | None:
        results = self._dataset.stored_results(step) if self._dataset else ()
        fitting = [result for result in results if parameters.items() <= result.record["parameters"].items()]
        return max(fitting, key=lambda result: result.record["version"]).load(kind) if fitting else None
