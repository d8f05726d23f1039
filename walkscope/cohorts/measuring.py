"""The measures of each specimen, all taken in one way."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from walkscope.arrays import Array
from walkscope.cohorts.flows import flow_measures
from walkscope.cohorts.glossary import DISTRIBUTIONS, MEASURES, WalkName, length_power
from walkscope.cohorts.specimens import Specimens
from walkscope.cohorts.tubes import tube_measures
from walkscope.cohorts.walks import walk_measures
from walkscope.communities.diffusion import default_k
from walkscope.communities.modularity import leiden, modularity
from walkscope.compare.heterogeneity import regional_variation
from walkscope.errors import ConvergenceError, InputError
from walkscope.links.lcp import Decomposition, decompose
from walkscope.motifs.census import census
from walkscope.network import Network, subnetwork
from walkscope.parallel import spread
from walkscope.progress import Progress, silent
from walkscope.readers.options import ReadOptions
from walkscope.readers.shaping import reshaped
from walkscope.readers.units import conversion
from walkscope.walk.vessels import segment_lengths
from walkscope.wording import listed, quoted

TOP_DENSITY = 0.1
"""The share of the pairs that stay linked for counting, in specimens that link nearly all."""
MOST_TUBES_AT_A_NODE = 6
"""With a higher mean degree, coordinates place the nodes of a connectome, and its edges are no tubes."""
QUANTILES = np.linspace(0, 1, 51)


@dataclass(frozen=True)
class Method:
    """What is decided once for a whole cohort, so that its specimens can be compared."""

    walk: WalkName
    rate: float
    """The speed or the diffusivity, in the cohort's unit of length."""
    seed: int
    k: int
    """The number of diffusion communities."""
    is_dense: bool
    are_tubes: bool
    dimensions: int
    unit: str
    at_border: bool
    """Whether flow enters and leaves only where the border of an image cuts a vessel."""


@dataclass(frozen=True, eq=False)
class Measured:
    method: Method
    table: pd.DataFrame
    """source, region, and a column for each measure that any specimen has."""
    quantiles: dict[str, Array]
    """For each distribution, a row for each row of the table."""
    failures: list[tuple[str, str]]
    """A source, and why some of its measures are missing."""


def method_for(specimens: Specimens, walk: WalkName, rate: float, seed: int, by: str | None) -> Method:
    specimens.check_any_read()
    outlines = list(specimens.readable.values())
    is_sparse = np.median([2 * each.edges / each.nodes for each in outlines]) <= MOST_TUBES_AT_A_NODE
    if walk != "steps" and not specimens.has_lengths:
        raise InputError("A walk in real time needs lengths or coordinates, and these specimens have neither.")
    are_tubes = specimens.has_lengths and (is_sparse or any(each.has_lengths or each.has_radii for each in outlines))
    k, dimensions = max(2, default_k(min(each.nodes for each in outlines))), max(each.dimensions for each in outlines)
    at_border = by is None and specimens.reach_border
    return Method(walk, rate, seed, k, specimens.is_dense, bool(are_tubes), dimensions, specimens.unit, at_border)


def likely_measures(specimens: Specimens) -> list[str]:
    """Those that can be expected, before any is taken."""
    method, outlines = method_for(specimens, "steps", 1, 0, None), specimens.readable.values()
    is_directed = any(each.directed for each in outlines)
    has = {"": True, "arrows": is_directed, "no arrows": not is_directed, "tubes": method.are_tubes}
    has |= {"radii": any(each.has_radii for each in outlines), "weights": any(each.weighted for each in outlines)}
    return [name for name, measure in MEASURES.items() if has[measure.needs]]


def measure_all(specimens: Specimens, method: Method, by: str | None = None, progress: Progress = silent) -> Measured:
    """A row for each specimen, or for each region of each where `by` names a node column."""
    if by is not None and by not in specimens.regions:
        offered = f"These do: {listed(specimens.regions)}." if specimens.regions else "No column of theirs does."
        raise InputError(f"No node column {quoted(by)} divides the specimens into regions. {offered}")
    # The solvers set this limit too, but threads that leave at different times would lift it for each other.
    with threadpool_limits(1, user_api="blas"):
        found = spread(partial(_measure_parts, specimens, method, by), list(specimens.readable), progress)
        rows, spreads, failures = zip(*(part for parts in found for part in parts), strict=True)
    table = pd.DataFrame(list(rows))
    present = [name for name in MEASURES if name in table and table[name].notna().any()]
    blank = np.full(len(QUANTILES), np.nan)
    quantiles = {name: np.array([each.get(name, blank) for each in spreads]) for name in DISTRIBUTIONS}
    return Measured(
        method,
        table[["source", "region"]].join(table[present].astype(np.float64)),
        {name: values for name, values in quantiles.items() if np.isfinite(values).any()},
        [(row["source"], reason) for row, reasons in zip(rows, failures, strict=True) for reason in reasons],
    )


def counted_part(network: Network, is_dense: bool) -> Network:
    """The network for measures that count edges and ignore their weights."""
    return reshaped(network, ReadOptions(density=TOP_DENSITY)) if is_dense and network.weights is not None else network


def local_clustering(network: Network, triangles: Decomposition) -> Array:
    """0 at a node with fewer than two neighbours."""
    closed = np.bincount(triangles.links.ravel(), np.repeat(triangles.common, 2), network.n_nodes)
    return closed / np.maximum(network.degrees * (network.degrees - 1.0), 1)


def _measure_parts(
    specimens: Specimens, method: Method, by: str | None, source: str
) -> list[tuple[dict, dict[str, Array], list[str]]]:
    network = specimens.network(source)
    counted, scale, parts = counted_part(network, method.is_dense), conversion(network.unit, method.unit), []
    for region, nodes in _regions(network, by):
        part, few = (each if nodes is None else subnetwork(each, nodes) for each in (network, counted))
        values, failures = _measures(part, few, method)
        values = {
            name: value * scale ** length_power(MEASURES[name], method.walk, method.dimensions)
            for name, value in values.items()
        }
        spreads = {
            name: each * scale ** DISTRIBUTIONS[name].power for name, each in _spreads(part, few, values).items()
        }
        parts.append(({"source": source, "region": region} | values, spreads, failures))
    return parts


def _regions(network: Network, by: str | None) -> Iterator[tuple[str, Array | None]]:
    if by is None:
        yield "", None
    elif by in network.attributes:
        for region, nodes in network.attributes.groupby(by).indices.items():
            if region != "":
                yield region if isinstance(region, str) else f"{region:g}", nodes


def _measures(network: Network, counted: Network, method: Method) -> tuple[dict[str, float], list[str]]:
    """A family of measures that does not suit one specimen is left out for it alone."""
    families: list[Callable[[], dict[str, float]]] = []
    if counted.n_edges:
        families += [partial(_modularity, counted, method.seed), partial(_triples, counted), partial(_local, counted)]
    if network.n_edges:
        families.append(partial(walk_measures, network, method.walk, method.rate, method.k, method.seed))
    if network.n_edges and method.are_tubes:
        families.append(partial(tube_measures, network, method.dimensions))
        families.append(lambda: {"regional_variation": regional_variation(network)})
        families += [] if network.segments.radii is None else [partial(flow_measures, network, method.at_border)]
    values, failures = _size(network, counted, method), []
    for family in families:
        try:
            values |= family()
        except (InputError, ConvergenceError) as error:
            failures.append(str(error))
    return values, failures


def _size(network: Network, counted: Network, method: Method) -> dict[str, float]:
    nodes, pieces = network.n_nodes, int(counted.components.max()) + 1
    links = len(counted.segments) if method.are_tubes else counted.binary.nnz // 2
    return {
        "nodes": nodes,
        "edges": network.n_edges,
        "mean_degree": network.degrees.mean(),
        "density": network.arcs.nnz / max(nodes * (nodes - 1), 1),
        "mean_weight": network.weights.mean() if network.weights is not None and network.n_edges else np.nan,
        "pieces": pieces,
        "loops": links - nodes + pieces,
    }


def _modularity(network: Network, seed: int) -> dict[str, float]:
    return {"modularity": modularity(network.adjacency, leiden(network.adjacency, seed=seed, names=network.names))}


def _triples(network: Network) -> dict[str, float]:
    counts = census(network.arcs)
    if not network.directed:
        return {"triangles": counts[238], "open_paths": counts[78]}
    return {f"motif_{motif}": count / max(sum(counts.values()), 1) for motif, count in counts.items()}


def _local(network: Network) -> dict[str, float]:
    found = decompose(network.binary)
    return {
        "clustering": local_clustering(network, found).mean(),
        "local_community_links": found.lcl.sum() / (network.binary.nnz // 2),
        "lcp_correlation": np.nan if found.why_undefined() else found.correlation,
    }


def _spreads(network: Network, counted: Network, values: dict[str, float]) -> dict[str, Array]:
    samples = {"radius": network.segments.radii, "weight": network.weights, "degree": counted.degrees}
    samples["length"] = segment_lengths(network) if "total_length" in values else None
    return {
        name: np.quantile(sample, QUANTILES, method="inverted_cdf").astype(np.float64)
        for name, sample in samples.items()
        if sample is not None and len(sample)
    }
