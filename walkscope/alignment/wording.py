"""An alignment in words, for logs, pages and methods sections."""

from walkscope.alignment.costs import edge_reward
from walkscope.alignment.quality import divides_by_g
from walkscope.alignment.result import Alignment

PAPERS = (
    "Nelson R, Aghdam R, Solís-Lemus C (2024). MiNAA: Microbiome Network Alignment Algorithm. Journal of Open Source "
    "Software 9(96), 5448.",
)


def methods_text(alignment: Alignment) -> str:
    options = alignment.options
    sentences = ["Both networks were read as undirected and unweighted."]
    if options.min_weight is not None:
        sentences.append(f"Edges with an absolute weight below {options.min_weight:g} were removed.")
    if options.density is not None:
        sentences.append(f"Each kept its strongest edges, up to a density of {options.density:g}.")
    sentences.append(
        "The topological cost of matching two nodes was the distance between their counts of the 73 graphlet orbits, "
        f"as in MiNAA (Nelson et al. 2024), with α = {options.alpha:g}."
    )
    if alignment.biological_costs is not None:
        kind = "similarities" if options.is_similarity else "costs"
        sentences.append(f"It was combined with a matrix of biological {kind}, with β = {alignment.beta:g}.")
    reward = edge_reward(alignment.g, alignment.h, beta=alignment.beta)
    matching = {
        "edges": "Nodes were matched one to one by graduated assignment, seeking the least total cost less "
        f"{reward:.3g} for each conserved edge (seed {options.seed}).",
        "minaa": f"Nodes were matched one to one at the least total cost, with ties broken by seed {options.seed}.",
        "names": "Nodes with equal names were matched.",
    }
    sentences.append(matching[options.method])
    if options.threshold or options.method != "names":
        sentences.append(f"Pairs with a similarity of {options.threshold:g} or less were left out.")
    return " ".join(sentences)


def quality_figures(alignment: Alignment) -> dict[str, str]:
    quality = alignment.quality
    side, smaller = ("G", alignment.g) if divides_by_g(alignment.g, alignment.h) else ("H", alignment.h)
    figures = {
        "Pairs": f"{quality.pairs:,}",
        "Arbitrary pairs": f"{quality.arbitrary_pairs:,}",
        "Total cost": f"{quality.total_cost:.6g}",
        "Conserved edges": f"{quality.conserved_edges:,}",
        "Of those, sign-flipped": f"{quality.sign_flipped_edges:,}",
        "Lost edges": f"{quality.lost_edges:,}",
        "Gained edges": f"{quality.gained_edges:,}",
        "Edge correctness": f"{quality.edge_correctness:.1%} of {side}'s {smaller.n_edges:,} edges",
        "S3": f"{quality.s3:.1%}",
        "Largest common subgraph": f"{quality.common_nodes:,} nodes, {quality.common_edges:,} edges",
    }
    if quality.node_correctness is not None:
        figures["Node correctness"] = f"{quality.node_correctness:.1%} of {quality.shared_names:,} shared names"
    return figures


def cautions(alignment: Alignment) -> list[str]:
    quality, found = alignment.quality, []
    if alignment.biology_looks_reversed:
        read, meant = ("similarities", "costs") if alignment.options.is_similarity else ("costs", "similarities")
        found.append(
            f"The biological matrix is read as {read}, which makes nodes of the same name unlike each other. "
            f"It may hold {meant}."
        )
    if not quality.pairs:
        found.append(f"No pair has a similarity above {alignment.options.threshold:g}.")
    if quality.arbitrary_pairs:
        found.append(f"Arbitrary pairs: {quality.arbitrary_pairs:,}. For each, another node would match just as well.")
    return found
