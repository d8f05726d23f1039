"""What a file calls for that only its owner can decide."""

import numpy as np

from walkscope.network import Network
from walkscope.readers.chains import chain_points
from walkscope.readers.draft import Draft
from walkscope.readers.options import ReadOptions
from walkscope.readers.report import Report, listed, quoted
from walkscope.readers.shaping import possible_edges
from walkscope.readers.vocabulary import ENDS, plain

_DENSE, _FEW_NODES = 0.5, 15
_MOSTLY_CHAINS = 0.6
_STRING_LEVELS = {"medium": 400, "high": 700, "highest": 900}


def advise(network: Network, draft: Draft, options: ReadOptions, report: Report) -> None:
    _on_columns(draft, options, report)
    if options.min_weight is None and options.density is None:
        _on_threshold(network, report)
    if network.positions is None or network.n_nodes < _FEW_NODES:
        return
    share = chain_points(network.edges, network.n_nodes, network.directed).mean()
    if share > _MOSTLY_CHAINS and not options.contract_chains:
        report.advise(
            "contract_chains",
            f"{share:.0%} of the nodes are points along a chain, as in a tracing. To walk from junction to junction, "
            "contract the chains (--contract-chains).",
        )
    unscaled = options.voxel == (1, 1, 1)
    if unscaled and np.ptp(network.positions[:, 2]) and np.mean(network.positions % 1 == 0) > 0.95:
        report.advise(
            "voxel_z",
            "The coordinates are whole numbers, so they may count voxels. If the voxels are not cubes, give their "
            "size (--voxel-x, --voxel-y, --voxel-z).",
        )


def string_levels(report: Report) -> dict[str, float]:
    """STRING's confidence levels on the scale of this file, if its weights look like STRING's scores."""
    if report.weight_range is None:
        return {}
    lowest, highest = report.weight_range
    named = plain(report.understood.get("weight", "")) == "combinedscore"
    if not (named or (150 <= lowest < highest and 900 <= highest <= 1000)):
        return {}
    return {name: level / (1000 if highest <= 1 else 1) for name, level in _STRING_LEVELS.items()}


def _on_threshold(network: Network, report: Report) -> None:
    if report.weight_range is None or report.weight_range[0] == report.weight_range[1]:
        return
    density = network.n_edges / possible_edges(network.n_nodes, network.directed)
    if cuts := {name: level for name, level in string_levels(report).items() if level > report.weight_range[0]}:
        levels = ", ".join(f"{level:g} for {name}" for name, level in cuts.items())
        report.advise(
            "min_weight",
            f"The weights look like STRING scores, from {report.weight_range[0]:g} up. A minimum weight "
            f"(--min-weight) keeps the surer links: {levels} confidence.",
        )
    elif density > _DENSE and network.n_nodes >= _FEW_NODES:
        report.advise(
            "density",
            f"{density:.0%} of all pairs are linked. Links, motifs and alignment ignore weights, so keep only the "
            "strongest edges, for example 10% of the pairs (--density 0.1).",
        )


def _on_columns(draft: Draft, options: ReadOptions, report: Report) -> None:
    table, used = draft.edges, report.understood
    if "source" in used and table.has_header and not (options.source or options.target):
        ends = (used["source"], used["target"])
        if tuple(map(plain, ends)) not in ENDS and len(table.columns) > 2:
            report.advise("source", f"The ends are taken to be {listed(ends)}. Check that (--source, --target).")
    spare = [column for column in table.columns if column not in used.values() and table.numeric_share(column) == 1]
    lengths = [column for column in spare if plain(column) in ("length", "distance")]
    if lengths and "length" not in used and not (options.length or options.contract_chains):
        report.advise(
            "length", f"Shortest paths count hops. They can add up {quoted(lengths[0])} instead (--length).", lengths[0]
        )
    others = [column for column in spare if column not in lengths and plain(column) not in ("id", "column1", "key")]
    if len(others) == 1 and "weight" not in used and not (options.weight or options.unweighted):
        report.advise(
            "weight", f"The column {quoted(others[0])} is not used. It can be the weight (--weight).", others[0]
        )
