"""How many of the best predictions an outside list of links, such as a STRING export, already knows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from walkscope.annotations.names import NodeFinder, finder_of
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.links.defaults import JUDGED_LINKS
from walkscope.links.explanation import check_predictable
from walkscope.links.indices import INDICES, MAIN_INDICES, by_method, find_indices
from walkscope.links.predictor import Predictor
from walkscope.network import Network
from walkscope.progress import Progress, silent
from walkscope.readers.files import first_bytes, unpacked
from walkscope.readers.formats.registry import find_format
from walkscope.readers.options import NO_COLUMN, ChoiceError, ReadOptions
from walkscope.readers.read import opened
from walkscope.readers.vocabulary import WEIGHTS

STRING_IDS = ("node1_string_id", "node2_string_id")
AS_A_LIST = ReadOptions(
    weight=NO_COLUMN, length=NO_COLUMN, radius=NO_COLUMN, repeats="strongest", weights_are="strengths"
)
"""A link is known whatever its score, so no column of numbers may drop it or refuse the file."""
SAME_SOURCE = 0.9
"""A list with this coverage or more is probably what the network was built from."""


@dataclass(frozen=True)
class KnownLinks:
    """An outside list, in the network's node numbers."""

    pairs: Array
    """The known links that the network lacks."""
    confidence: Array
    """NaN where the list has no score."""
    listed: int
    unmatched: int
    """Links with an end that is not a node of the network."""
    in_network: int
    """Links that the network has already. They are never predicted, so they count for nothing."""
    coverage: float
    """The share of the network's links, among the nodes that the list names, that the list has too."""


@dataclass(frozen=True)
class Overlap:
    """One value per index. Where a tie crosses the end of the list, figures are expectations over its order."""

    indices: Sequence[str]
    predicted: Array
    """The length of the list: `top`, or fewer where the index has no evidence for more."""
    known: Array
    by_chance: Array
    confidence: Array
    """The mean over the predictions that are known, and have a score."""
    confidence_deviation: Array

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(vars(self)).rename(columns={"indices": "index"})


def read_known_links(path: Path, network: Network) -> KnownLinks:
    """From any network file. Of a STRING export's gene names and its ids, those that match more links are used."""
    with unpacked(path) as plain_path:
        has_ids = STRING_IDS[0].encode() in first_bytes(plain_path)
    readings = [AS_A_LIST, AS_A_LIST.but(source=STRING_IDS[0], target=STRING_IDS[1])][: 1 + has_ids]
    finder, lists = finder_of(network), [_read_list(path, options) for options in readings]
    return match_known_links(network, *max(lists, key=lambda each: (_nodes_of(each[0], finder) >= 0).sum()))


def _read_list(path: Path, options: ReadOptions) -> tuple[Network, Array]:
    """The links, and a score for each row of their table: any number, or NaN."""
    try:
        with opened(path, options) as source:
            draft = source.draft(name := find_format(source.path, source.options))
            column = draft.weight or draft.edges.find(*WEIGHTS)
            known = source.reading(name, draft, source.node_table(None)).network
    except ChoiceError as error:
        if error.option != "header" or options.header is not None:
            raise
        # A header that is read as a link names no node, and so counts for nothing.
        return _read_list(path, options.but(header=False))
    if column not in known.segments.columns:
        return known, np.full(len(known.segments), np.nan)
    scores = pd.to_numeric(known.segments.columns[column].astype(object), errors="coerce").to_numpy(dtype=float)
    return known, np.where(np.isfinite(scores), scores, np.nan)


def match_known_links(network: Network, known: Network, scores: Array | None = None) -> KnownLinks:
    """Names match by id or display name, in any letter case. A name that fits several nodes is left out.

    `scores` follow the rows of the list's table, and are by default its weights. A repeated link has its highest.
    """
    node_of, rows = _nodes_of(known, finder_of(network)), known.segments
    if scores is None:
        scores = np.full(len(rows), np.nan) if rows.weights is None else rows.weights
    distinct = pd.Series(scores).groupby(list(np.sort(rows.ends, axis=1).T)).max()
    ends = np.sort(node_of[distinct.index.to_frame().to_numpy()], axis=1)
    matched = (ends[:, 0] >= 0) & (ends[:, 0] != ends[:, 1])
    if not matched.any():
        theirs, ours = (", ".join(map(repr, each.names[:3])) for each in (known, network))
        raise InputError(
            f"No link in the list joins two nodes of this network. The list has names such as {theirs}, and the "
            f"network {ours}."
        )
    links = distinct[matched].groupby([ends[matched, 0], ends[matched, 1]]).max()
    pairs = links.index.to_frame().to_numpy()
    present = network.binary[pairs[:, 0], pairs[:, 1]] > 0
    named = np.unique(node_of[node_of >= 0])
    coverage = present.sum() / max(network.binary[named][:, named].nnz // 2, 1)
    confidence = links.to_numpy()[~present]
    return KnownLinks(pairs[~present], confidence, len(distinct), int((~matched).sum()), int(present.sum()), coverage)


def overlap(
    predictor: Predictor,
    known: KnownLinks,
    *,
    indices: Iterable[str] = MAIN_INDICES,
    top: int = JUDGED_LINKS,
    progress: Progress = silent,
) -> Overlap:
    indices = find_indices(indices)
    check_predictable(predictor.graph)
    predictor.check(indices)
    rows = {}
    for group in by_method(indices).values():
        names = [index.name for index in group]
        cuts, scores = predictor.cuts(names, top=top), predictor.scores(names, known.pairs)
        for name in names:
            index, cut = INDICES[name], cuts[name]
            merits = index.merits(scores[name])
            chances = cut.chances(merits) * (merits > index.blank_merit)
            predicted = top if cut.merit > index.blank_merit else cut.above
            by_chance = predicted * len(known.pairs) / predictor.graph.n_unlinked
            rows[name] = (predicted, chances.sum(), by_chance, *_mean_and_deviation(known.confidence, chances))
        progress(len(rows) / len(indices))
    return Overlap(indices, *map(np.array, zip(*(rows[name] for name in indices), strict=True)))


def _nodes_of(known: Network, finder: NodeFinder) -> Array:
    nodes = np.full(known.n_nodes, -1)
    for names in (known.display_names, known.names):
        hits = finder.match(pd.Series(names, dtype=object)).drop_duplicates("row", keep=False)
        nodes[hits["row"]] = hits["node"]
    return nodes


def _mean_and_deviation(values: Array, weights: Array) -> tuple[float, float]:
    values, weights = values[np.isfinite(values)], weights[np.isfinite(values)]
    if not weights.any():
        return np.nan, np.nan
    mean = np.average(values, weights=weights)
    return float(mean), float(np.sqrt(np.average((values - mean) ** 2, weights=weights)))
