"""What a file calls for that only its owner can decide."""

import re

import numpy as np

from walkscope.network import Network
from walkscope.readers.chains import chain_points, open_chain_sizes
from walkscope.readers.draft import Draft
from walkscope.readers.options import ReadOptions
from walkscope.readers.report import Report
from walkscope.readers.shaping import possible_edges
from walkscope.readers.vocabulary import plain
from walkscope.segments import MOSTLY_CHAINS
from walkscope.wording import listed, quoted

_DENSE, _FEW_NODES = 0.5, 15
_NO_STRENGTH = re.compile(r".*id|is.*|column1|key|s?no|[pq](?:val|value|adj)?|fdr|length")
_STRING_LEVELS = {"medium": 400, "high": 700, "highest": 900}


def advise(network: Network, draft: Draft, options: ReadOptions, report: Report) -> None:
    _on_columns(draft, options, report)
    if options.min_weight is None and options.density is None:
        _on_threshold(network, report)
    if network.n_nodes < _FEW_NODES:
        return
    if not options.contract_chains:
        _on_chains(network, report)
    if network.positions is None:
        return
    unscaled = options.voxel == (1, 1, 1) and not draft.scaled
    if unscaled and np.ptp(network.positions[:, 2]) and np.mean(network.positions % 1 == 0) > 0.95:
        report.advise(
            "voxel_z",
            "The coordinates are whole numbers, so they may count voxels. If the voxels are not cubes, give their "
            "size.",
        )


def string_levels(report: Report) -> dict[str, float]:
    """STRING's confidence levels that would cut some edges, if the file's weights look like STRING's scores."""
    if report.weight_range is None:
        return {}
    lowest, highest = report.weight_range
    named = plain(report.understood.get("weight", "")) == "combinedscore"
    if not (named or (150 <= lowest < highest and 900 <= highest <= 1000)):
        return {}
    levels = {name: level / (1000 if highest <= 1 else 1) for name, level in _STRING_LEVELS.items()}
    return {name: level for name, level in levels.items() if level > lowest}


def _on_chains(network: Network, report: Report) -> None:
    inner = chain_points(network.edges, network.n_nodes, network.directed)
    if inner.mean() <= MOSTLY_CHAINS:
        return
    sizes = open_chain_sizes(network.edges, inner)
    # Without coordinates, lone points between junctions are no sign of a tracing: reactions join their reagents so.
    if len(sizes) and (network.positions is not None or sizes.mean() >= 2):
        report.advise(
            "contract_chains",
            f"{inner.mean():.0%} of the nodes are points along a chain, as in a tracing. To walk from junction to "
            "junction, contract the chains.",
        )


def _on_threshold(network: Network, report: Report) -> None:
    if report.weight_range is None or report.weight_range[0] == report.weight_range[1]:
        return
    density = network.n_edges / possible_edges(network.n_nodes, network.directed)
    if cuts := string_levels(report):
        levels = ", ".join(f"{level:g} for {name}" for name, level in cuts.items())
        report.advise(
            "min_weight",
            f"The weights look like STRING scores, from {report.weight_range[0]:g} up. A minimum weight "
            f"keeps the surer links: {levels} confidence.",
        )
    elif density > _DENSE and network.n_nodes >= _FEW_NODES:
        report.advise(
            "density",
            f"{density:.0%} of all pairs are linked. Links, motifs and alignment ignore weights, so keep only the "
            "strongest edges, for example 10% of the pairs.",
        )


def _on_columns(draft: Draft, options: ReadOptions, report: Report) -> None:
    table, used = draft.edges, report.understood
    if draft.guessed and table.has_header and len(table.columns) > 2:
        report.advise("source", f"The ends are taken to be {listed([used['source'], used['target']])}. Check that.")
    spare = [name for name in report.unused_columns if not _NO_STRENGTH.fullmatch(plain(name))]
    spare = [name for name in spare if table.numeric_share(name) == 1]
    if "length" not in used and not options.length and (distance := table.find("distance")) in spare:
        report.advise("length", f"Shortest paths count hops. They can add up {quoted(distance)} instead.", distance)
    elif (
        len(spare) == 1
        and draft.dialect.weights
        and "weight" not in used
        and not options.weight
        and options.uses_weights
    ):
        report.advise("weight", f"The numbers in {quoted(spare[0])} can be the weights.", spare[0])
