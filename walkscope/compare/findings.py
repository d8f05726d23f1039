"""A comparison as a table, in plain sentences, and with warnings where its measures mislead."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.compare.junctions import is_mostly_chains
from walkscope.compare.profile import EVEN, Placement, Profile
from walkscope.generators.nulls import NULL_MODELS
from walkscope.monte_carlo import LEVEL, p_below, p_text, span_text
from walkscope.verdict import Verdict

Named = Sequence[tuple[str, Profile]]

COHERENT, REWIRED = "Is the network spatially coherent?", "rewirings that keep each node's degree"
CHAINS = (
    "Most nodes of {} are points along a chain. If they come from a tracing, each still counts as a step, so the "
    "results depend on how finely it was traced. To go from junction to junction, contract the chains at import."
)
_DOMINANT_SHARE, _UNEQUAL_SIZES, _EARLY = 0.9, 2, 0.1
_NEAR_END = 0.15
"""Mixing within this share of the rewired networks' is like theirs; within this share of the way to it, a mesh's."""
_JUDGED_RATIO, _ELONGATED = 2, 1.25
_IN_PROSE = {
    "voronoi": "Voronoi meshes",
    "polar": "polar Voronoi meshes",
    "rewired": "rewired networks",
    EVEN: "even meshes in its outline",
}


def with_nulls(name: str, placement: Placement) -> Named:
    return [
        (name, placement.own),
        *(((NULL_MODELS | {EVEN: "Even, in its outline"})[model], null) for model, null in placement.nulls.items()),
    ]


def summary_table(profiles: Named) -> pd.DataFrame:
    """The paper's Table 1, with the mean and the range of each measure over the seeds."""
    rows = []
    for name, each in profiles:
        runs = each.runs
        measures = {
            "Cheeger mixing": runs.cheeger,
            "Heterogeneity of entry": runs.entry,
            "Heterogeneity of exit": runs.exit,
        }
        row = {"Network": name, **{title: values.mean() for title, values in measures.items()}}
        row |= {"Relaxation time τ": runs.relaxation_time.mean(), "Nodes": each.nodes, "Edges": each.edges}
        row |= {"Regularity": regularity(each.degree_counts), "Elongation": runs.elongation.mean()}
        row |= {"Entry SD": runs.entry.mean() / each.nodes, "Exit SD": runs.exit.mean() / each.nodes}
        row |= {"Entry peaks at t": np.median(runs.peak_time), "Mean degree": 2 * each.edges / each.nodes}
        for title, values in {"τ": runs.relaxation_time, **measures}.items():
            row |= {f"{title}, least": values.min(), f"{title}, most": values.max()}
        rows.append(row | {"k": each.k, "Walk": "lazy" if each.lazy else "plain"})
    return pd.DataFrame(rows)


def regularity(degree_counts: Array) -> str:
    degree = int(degree_counts.argmax())
    share = degree_counts[degree] / degree_counts.sum()
    if share < 0.5:
        return "irregular"
    return f"{'all' if share == 1 else f'{min(share, 0.999):.1%}'} of degree {degree}"


def coherence(placement: Placement) -> Verdict:
    """Whether the mean Cheeger mixing, which is the effect, is below 85% of that of the rewired networks."""
    own = float(placement.own.runs.cheeger.mean())
    mesh, rewired = placement.nulls["voronoi"].runs.cheeger, placement.nulls["rewired"].runs.cheeger
    values = (
        f"its mean Cheeger mixing is {own:.2g}, against {span_text(rewired)} for {len(rewired)} {REWIRED}, and "
        f"{span_text(mesh)} for Voronoi meshes"
    )
    obstacle = None
    if _has_dominant_community(placement.own):
        obstacle = " at this k, since one community holds nearly all nodes"
    elif rewired.min() <= mesh.max() or rewired.mean() <= _JUDGED_RATIO * mesh.mean():
        obstacle = ", since meshes and random networks like it mix alike"
    if obstacle:
        return Verdict(
            COHERENT, None, own, REWIRED, None, f"Its spatial coherence cannot be judged{obstacle}: {values}."
        )
    p = p_below(own + _NEAR_END * rewired.mean(), rewired, least_sd=1e-9)
    if p > LEVEL:
        finding = "not clearly more spatially coherent than a random one"
    elif own <= max(mesh.max(), mesh.mean() + _NEAR_END * (rewired.mean() - mesh.mean())):
        finding = "spatially coherent, like a mesh"
    else:
        finding = "partly coherent, between a mesh and a random network"
    return Verdict(COHERENT, p <= LEVEL, own, REWIRED, p, f"This network is {finding}: {values} ({p_text(p)}).")


def coherence_sentence(placement: Placement) -> str:
    return coherence(placement).sentence


def heterogeneity_sentence(placement: Placement) -> str:
    """The statistic of Song et al., beside its value in the null models. It gives no verdict."""
    others = ", ".join(
        f"{span_text(null.runs.entry)} for {_IN_PROSE[model]}" for model, null in placement.nulls.items()
    )
    sentence = (
        f"Song et al.'s heterogeneity, how much {placement.own.k} communities differ in the chance to enter them, is "
        f"{placement.own.runs.entry.mean():.2g}, against {others}."
    )
    if EVEN not in placement.nulls and placement.own.runs.elongation.mean() >= _ELONGATED:
        return f"{sentence} Those are round, so beside them its heterogeneity cannot be told from its elongation."
    return sentence


def cautions(profiles: Named) -> list[str]:
    """Each way in which these networks' figures could be misread, with the networks that it concerns."""
    concerned: Mapping[str, list[str]] = {
        "One community holds nearly all nodes of {}, so the measures describe small outgrowths. Try a larger k.": [
            f"{name} ({each.runs.largest_share.mean():.1%})" for name, each in profiles if _has_dominant_community(each)
        ],
        "The plain walk splits the nodes of {} by parity, which raises Cheeger mixing. Choose the lazy walk.": [
            name for name, each in profiles if each.needs_lazy and not each.lazy
        ],
        CHAINS: [name for name, each in profiles if is_mostly_chains(each.degree_counts)],
        "The heterogeneity of {} peaks long before τ, so it reflects local structure more than whole regions.": [
            name for name, each in profiles if np.median(each.runs.peak_time / each.runs.relaxation_time) < _EARLY
        ],
    }
    found = [text.format(", ".join(names)) for text, names in concerned.items() if names]
    sizes = [each.nodes for _, each in profiles]
    if max(sizes) > _UNEQUAL_SIZES * min(sizes):
        found.append(
            "The sizes differ. Heterogeneity allows for that, but Cheeger mixing does not: at "
            "equal k, a larger network has larger communities, which mix less."
        )
    return found


def _has_dominant_community(profile: Profile) -> bool:
    return bool(profile.runs.largest_share.mean() >= _DOMINANT_SHARE)
