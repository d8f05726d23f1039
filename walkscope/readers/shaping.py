"""Which of a file's rows are kept: loops, signs, direction, repeats and thresholds."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.draft import Draft
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.report import Report
from walkscope.segments import Segments
from walkscope.wording import counted


def usable(segments: Segments, draft: Draft, options: ReadOptions, report: Report) -> Segments:
    """The rows that are edges, each pointing its way, with positive weights."""
    keep = _are_edges(segments, options, report)
    if not keep.any():
        raise InputError(f"{draft.edges.name} has no edges left. {' '.join(report.changes())}")
    segments = segments.take(keep, options.swap_ends)
    if segments.weights is not None and (segments.weights < 0).any():
        segments = replace(segments, weights=abs(segments.weights), signs=np.sign(segments.weights).astype(np.int8))

    one_way = np.broadcast_to(draft.directed, keep.shape)[keep]
    report.directed = bool(one_way.any()) if options.directed is None else options.directed
    if report.directed and (draft.mirrored or (one_way.any() and not one_way.all())):
        rows = np.concatenate([np.arange(len(segments)), np.flatnonzero(~one_way)])
        segments = segments.take(rows, np.arange(len(rows)) >= len(segments))
        report.notes.append("Each undirected edge counts as two opposite arcs.")
    elif not report.directed and _lists_both_ways(segments):
        segments = segments.take(segments.ends[:, 0] < segments.ends[:, 1])
        report.duplicates_merged = len(segments)
    return _with_repeats(segments, options.repeats or draft.repeats, options.uses_weights, draft, report)


def _are_edges(segments: Segments, options: ReadOptions, report: Report) -> Array:
    """Which rows are neither loops, nor of weight 0, nor negative ones to drop."""
    keep, weights = segments.ends[:, 0] != segments.ends[:, 1], segments.weights
    report.loops_removed = int((~keep).sum())
    if weights is None:
        return keep
    zero, negative = keep & (weights == 0), keep & (weights < 0)
    report.zero_weights_dropped, report.negative_weights = int(zero.sum()), int(negative.sum())
    if negative.any() and options.negative:
        report.understood["negative"] = options.negative
    elif negative.any() and options.uses_weights:
        raise ChoiceError(
            f"The network has {counted(report.negative_weights, 'negative weight')}, down to "
            f"{weights[negative].min():.3g}, and a walk needs positive strengths. Choose whether to drop such "
            "edges or to take absolute values.",
            "negative",
        )
    return keep & ~zero & ~(negative & (options.negative == "drop"))


def _lists_both_ways(segments: Segments) -> bool:
    """Whether every row has its mirror image, as in STRING's files. Those are not parallel segments."""
    forward = segments.ends[:, 0] < segments.ends[:, 1]
    if 2 * np.count_nonzero(forward) != len(segments):
        return False
    marks = segments.pair_keys(directed=False).view(np.uint64)
    for values in (segments.weights, segments.signs, segments.lengths, segments.radii):
        if values is not None:  # one number stands for a whole row, so that a plain sort compares the two halves
            marks = marks * np.uint64(0x9E3779B97F4A7C15) + values.astype(np.float64).view(np.uint64)
    return np.array_equal(np.sort(marks[forward]), np.sort(marks[~forward]))


def _with_repeats(segments: Segments, rule: Any, needs_rule: bool, draft: Draft, report: Report) -> Segments:
    if segments.weights is None:
        return segments
    keys = segments.pair_keys(report.directed)
    ordered = np.sort(keys)
    rows = np.flatnonzero(pd.Index(keys).isin(ordered[1:][ordered[1:] == ordered[:-1]]))
    signed = segments.weights[rows] * (1 if segments.signs is None else segments.signs[rows])
    repeated = pd.DataFrame({"edge": keys[rows], "from": segments.ends[rows, 0], "weight": signed})
    differing = repeated if rule in ("sum", "count") else repeated.drop_duplicates()
    if (one_way := differing.duplicated(["edge", "from"])).any() and rule is None and needs_rule:
        weights = differing["weight"][differing["edge"] == differing["edge"][one_way].iloc[0]]
        raise ChoiceError(
            f"{draft.edges.name} lists {counted(differing['edge'][one_way].nunique(), 'edge')} more than once with "
            f"different weights, such as {' and '.join(f'{weight:g}' for weight in weights[:2])}. Choose whether an "
            "edge has their sum, the strongest, their mean, or the number of its rows.",
            "repeats",
        )
    other_weight = differing.duplicated("edge") & ~differing.duplicated(["edge", "weight"])
    report.duplicates_differing = differing["edge"][one_way | other_weight].nunique()
    report.understood |= {"repeats": rule} if rule else {}
    segments = replace(segments, repeats="sum" if rule == "count" else rule or "strongest")
    strengths = segments.strengths(report.directed)
    report.weight_range = (float(strengths.min()), float(strengths.max()))
    return segments


def possible_edges(n_nodes: int, directed: bool) -> int:
    return n_nodes * (n_nodes - 1) // (1 if directed else 2)


def thresholded(segments: Segments, n_nodes: int, options: ReadOptions, report: Report) -> Segments:
    """Edges that tie at the density's cut all stay, so that the result does not depend on their order."""
    if options.min_weight is None and options.density is None:
        return segments
    option = "density" if options.min_weight is None else "min_weight"
    strengths, cut = segments.merged(report.directed).weights, options.min_weight or 0.0
    if strengths is None:
        raise ChoiceError("A threshold needs weights. Choose their column, or remove the threshold.", option)
    if options.density is not None:
        wanted = max(1, round(options.density * possible_edges(n_nodes, report.directed)))
        if wanted < len(strengths) and (weakest := np.partition(strengths, -wanted)[-wanted]) >= cut:
            cut, ties = weakest, int((strengths >= weakest).sum()) - wanted
            extra = f", with {ties:,} more than asked for because their weights tie" if ties else ""
            report.notes.append(
                f"The top density of {options.density:.4g} keeps weights of {cut:.4g} and above{extra}."
            )
        else:
            report.notes.append(f"The top density of {options.density:.4g} removes no edge.")
    if cut > strengths.max():
        raise ChoiceError(f"No edge has a weight of {cut:g} or more: the strongest is {strengths.max():g}.", option)
    if cut == options.min_weight:
        report.notes.append(f"The threshold keeps weights of {cut:g} and above.")
    report.weak_edges_dropped = int((strengths < cut).sum())
    kept = segments.take(segments.strengths(report.directed) >= cut)
    report.duplicates_merged += len(segments) - len(kept) - report.weak_edges_dropped
    return kept


def reshaped(network: Network, options: ReadOptions) -> Network:
    """A network that was read with absolute weights, after the options' `negative`, `min_weight` and `density`."""
    if options.negative == "drop" and network.segments.signs is not None:
        network = replace(network.with_segments(network.segments.signs > 0), signs=None)
    kept = thresholded(network.segments, network.n_nodes, options, Report(format="", directed=network.directed))
    fields = {name: getattr(network, name) for name in ("positions", "labels", "attributes", "unit")}
    kept = replace(kept, signs=None if network.signs is None else kept.signs, recovered=False)
    return Network.of_segments(network.names, kept, network.directed, **fields)


def finished(segments: Segments, options: ReadOptions, report: Report) -> Segments:
    """Without weights that say nothing. Tracings have points that coincide, but paths and flows need sizes above 0."""
    if segments.weights is not None and (options.unweighted or (segments.strengths(report.directed) == 1).all()):
        segments = replace(segments, weights=None, repeats="strongest")
    for part, word in (("lengths", "length"), ("radii", "radius")):
        if (values := getattr(segments, part)) is None or not (zero := values == 0).any():
            continue
        if zero.all():
            report.note_size_fault(word, f"Every {word} is 0, so none is used.")
            report.understood.pop(word, None)
            values = None
        else:
            least = values[~zero].min() / (1000 if part == "lengths" else 1)
            report.note_size_fault(word, f"Gave {counted(int(zero.sum()), 'edge')} of {word} 0 the {word} {least:.3g}.")
            values = np.where(zero, least, values)
        segments = replace(segments, **{part: values})
    return segments
