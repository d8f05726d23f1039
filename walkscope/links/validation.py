"""Judge predicted protein pairs by the Gene Ontology: precision curves, AUP, and VUP under sparsification."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from walkscope.arrays import Array, Sparse
from walkscope.errors import InputError
from walkscope.links.defaults import JUDGED_LINKS, SPARSIFICATIONS
from walkscope.links.explanation import check_predictable
from walkscope.links.graph import Graph
from walkscope.links.indices import MAIN_INDICES, find_indices
from walkscope.links.predictor import Predictor
from walkscope.links.ranking import Ranking
from walkscope.links.repeats import LEVELS, LinkList, check_repeats, mean_and_error, work_of_repeat
from walkscope.links.similarity import WangSimilarity
from walkscope.parallel import spread
from walkscope.progress import Progress, silent

TIE_SAMPLE = 2_000
"""A tie is judged by all its pairs or, when it has more than this, by at least this many drawn at random."""
CHANCE_SAMPLE = 20_000


@dataclass(frozen=True)
class Validation:
    indices: Sequence[str]
    curves: Array
    """(indices, top): the share of similar pairs among the first 1, 2, … predictions, in expectation over ties."""
    aup_error: Array
    """The standard error that comes from sampling a large tie; 0 where none was sampled."""
    chance: float
    """The share of similar pairs among unlinked pairs drawn at random."""
    chance_error: float
    annotated: int
    """The number of nodes that have a term. A pair with an unannotated node counts as wrong."""

    @property
    def aup(self) -> Array:
        return mean_height(self.curves)


@dataclass(frozen=True)
class Sparsification:
    indices: Sequence[str]
    levels: Array
    """The shares of links removed, from 0."""
    aup: Array
    """(levels, indices): the mean over the repeats."""
    aup_error: Array
    vup: Array
    """The trapezoid area under each index's AUP, over the range of levels, so from 0 to 1."""
    vup_error: Array


def validate(
    binary: Sparse,
    similarity: WangSimilarity,
    *,
    indices: Iterable[str] = MAIN_INDICES,
    top: int = JUDGED_LINKS,
    seed: int = 0,
    progress: Progress = silent,
) -> Validation:
    """AUP is the trapezoid area under the precision curve over the range 1…`top`, so it runs from 0 to 1."""
    predictor, indices = Predictor(binary, seed=seed), find_indices(indices)
    check_judgeable(predictor, indices, top)
    rankings = predictor.top_links(indices, top=top + TIE_SAMPLE, progress=progress)
    random_pairs, exhaustive = unlinked_sample(predictor.graph, np.random.default_rng(seed))
    chance = float(similarity.similar(random_pairs).mean())
    chance_error = 0.0 if exhaustive else float(np.sqrt(chance * (1 - chance) / len(random_pairs)))
    curves, errors = zip(
        *(_curve_by_similarity(rankings[name], similarity, top, chance, chance_error) for name in indices), strict=True
    )
    return Validation(
        indices, np.array(curves), np.array(errors), chance, chance_error, int(similarity.annotated.sum())
    )


def sparsify(
    binary: Sparse,
    similarity: WangSimilarity,
    *,
    indices: Iterable[str] = MAIN_INDICES,
    top: int = JUDGED_LINKS,
    repeats: int = SPARSIFICATIONS,
    seed: int = 0,
    names: Array | None = None,
    progress: Progress = silent,
) -> Sparsification:
    """AUP with 0%, 10%, … of the links removed at random, sparing those whose loss would split a component.

    The levels end where nothing more can be removed without a split.
    """
    predictor, indices = Predictor(binary, seed=seed), find_indices(indices)
    check_judgeable(predictor, indices, top)
    graph, links = predictor.graph, LinkList(predictor.graph, names)
    spare = len(_removal_order(links, np.random.default_rng(seed)))
    levels = [level for level in LEVELS if round(level * graph.n_links) <= spare]
    if not levels:
        raise InputError("This network is nearly a tree: it cannot lose 10% of its links without falling apart.")
    check_repeats(repeats, seed, work_of_repeat(graph, indices, levels))
    whole = validate(binary, similarity, indices=indices, top=top, seed=seed)
    tasks = [(repeat, round(level * graph.n_links)) for repeat in range(repeats) for level in levels]
    found = list(spread(partial(_aup_without, links, similarity, indices, top, whole.chance, seed), tasks, progress))
    aup = np.insert(np.reshape(found, (repeats, len(levels), -1)), 0, whole.aup, axis=1)
    vup = mean_height(aup.transpose(0, 2, 1))
    return Sparsification(indices, np.array([0, *levels]), *mean_and_error(aup, 0), *mean_and_error(vup, 0))


def worst_case(by_network: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """Each index's lowest figure over the networks, and where it falls; best first.

    An index is left out unless every network has a figure for it.
    """
    figures = pd.DataFrame({network: pd.Series(values) for network, values in by_network.items()}).dropna()
    table = pd.DataFrame({"worst": figures.min(axis=1), "network": figures.idxmin(axis=1)})
    return table.sort_values("worst", ascending=False, kind="stable").rename_axis("index").reset_index()


def check_judgeable(predictor: Predictor, indices: Sequence[str], top: int) -> None:
    check_predictable(predictor.graph)
    if top < 2:
        raise InputError("A precision curve needs at least two predictions.")
    predictor.check(indices)


def mean_height(curves: Array) -> Array:
    return np.trapezoid(curves, axis=-1) / (curves.shape[-1] - 1)


def _curve_by_similarity(
    ranking: Ranking, similarity: WangSimilarity, top: int, chance: float, chance_error: float
) -> tuple[Array, float]:
    return precision_curve(ranking, similarity.similar(ranking.pairs[ranking.ranks <= top]), top, chance, chance_error)


def precision_curve(
    ranking: Ranking, is_right: Array, top: int, chance: float, chance_error: float
) -> tuple[Array, float]:
    """The curve and its AUP's sampling error. Past the end of a short ranking, an index can only guess.

    `is_right` covers the pairs whose rank is within `top`.
    """
    ranks = ranking.ranks[: len(is_right)]
    tie = np.unique(ranks, return_inverse=True)[1]
    judged = np.bincount(tie)
    shares = np.bincount(tie, weights=is_right) / judged
    right, doubt = np.full(top, chance), np.full(top, chance_error)
    listed = min(top, len(ranks))
    right[:listed] = shares[tie[:listed]]
    variances = shares[tie] * (1 - shares[tie]) * (1 / judged[tie] - 1 / ranking.ties[: len(ranks)])
    doubt[:listed] = np.sqrt(variances[:listed])
    places = np.arange(1, top + 1)
    return right.cumsum() / places, float(mean_height(doubt.cumsum() / places))


def unlinked_sample(graph: Graph, rng: np.random.Generator) -> tuple[Array, bool]:
    """Unlinked pairs at random, and whether they are all there are."""
    n, wanted = graph.n_nodes, min(CHANCE_SAMPLE, graph.n_unlinked)
    upper = graph.rows < graph.indices
    row_starts = np.concatenate(([0], np.arange(n - 1, 0, -1).cumsum()))
    linked = row_starts[graph.rows[upper]] + graph.indices[upper] - graph.rows[upper] - 1
    places = rng.choice(graph.n_unlinked, wanted, replace=False)
    places += np.searchsorted(linked - np.arange(len(linked)), places, side="right")  # step over the links
    x = np.searchsorted(row_starts, places, side="right") - 1
    return np.column_stack((x, places - row_starts[x] + x + 1)), wanted == graph.n_unlinked


def _removal_order(links: LinkList, rng: np.random.Generator) -> Array:
    """The links in random order, less those that would split a component when their turn came."""
    order, n = rng.permutation(len(links.pairs)), links.graph.n_nodes
    turns_left = np.arange(len(order), 0, -1)
    forest = minimum_spanning_tree(csr_array((turns_left, tuple(links.pairs[order].T)), shape=(n, n)))
    return order[~np.isin(turns_left, forest.data)]


def _aup_without(
    links: LinkList,
    similarity: WangSimilarity,
    indices: Sequence[str],
    top: int,
    chance: float,
    seed: int,
    task: tuple[int, int],
) -> Array:
    repeat, count = task
    rng = np.random.default_rng([seed, repeat])
    predictor = Predictor(links.without(_removal_order(links, rng)[:count]), seed=int(rng.integers(2**31)), serial=True)
    rankings = predictor.top_links(indices, top=top + TIE_SAMPLE)
    return mean_height(
        np.array([_curve_by_similarity(rankings[name], similarity, top, chance, 0)[0] for name in indices])
    )
