"""The communities in physical space and in diffusion space, with their table."""

import pandas as pd
from dash import dcc

from pages.common.notices import cost_notice, diffusion_notices, opening_notice, reading_of, tracing_notice
from pages.common.partitions import MAIN, Chosen, community_table
from pages.communities.page import page
from pages.kit.addresses import link
from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, row, sets, wide, workspace
from pages.kit.visit import Visit
from walkscope.communities.diffusion import DiffusionCommunities
from walkscope.communities.figures.measures import MOST_POINTS, diffusion_space
from walkscope.figures.scene import Scene
from walkscope.wording import counted

CHEEGER = (
    "Cheeger mixing is the share of a community's link weight that leaves it, or of the rest's if that is less: "
    "near 0 it is compact, near 1 scattered."
)
MODULARITY = "Modularity is 0 for groups drawn by lot, but even a random network has a division with more."
MEANINGS = {
    "communities": "Each colour is a group of nodes from which walks of t steps end up in the same places.",
    "timed-communities": "Each colour is a group of nodes from which walkers end up in the same places at time t.",
    "walktrap": "Each colour is a group of nodes in which short walks tend to stay.",
    "node2vec": "Each colour is a group of nodes that walks often visit together.",
    "labels": "Each colour is one of your own groups.",
}


def layout() -> Children:
    return workspace([picture(), space()], [advice(), method(), overview(), selection()], [wide(communities())])


@page.scene
def picture(visit: Visit) -> Scene:
    chosen = MAIN(visit)
    return chosen.scene(chosen.community)


@page.cached_panel
def space(visit: Visit) -> Children:
    if MAIN.method(visit) != "diffusion":
        return None
    chosen, names = MAIN(visit), visit.named_network.display_names
    labels = chosen.partition.labels
    figure = diffusion_space(chosen.value.coordinates, labels, names, community=chosen.community, node=visit.node)
    explanation = "Nodes are close when walks from them end up alike. These are the three widest axes."
    if (labels >= 0).sum() > MOST_POINTS:
        explanation += f" A random sample of about {MOST_POINTS:,} nodes is drawn."
    return chart(visit, "Diffusion space", figure, explanation=explanation, select="node")


@page.panel
def advice(visit: Visit) -> Children:
    return opening_notice(visit) or cost_notice(visit, MAIN)


@page.panel
def method(visit: Visit) -> Children:
    return card(None, *MAIN.controls(visit))


@page.panel
def folded_method(visit: Visit) -> Children:
    return card(None, *MAIN.controls(visit, folded=True))


@page.panel
def overview(visit: Visit) -> Children:
    chosen = MAIN(visit)
    meaning = note(
        MEANINGS.get(chosen.analysis.name, "Each colour is a group with more links inside than chance gives.")
    )
    is_k_unchosen = chosen.is_by_k_means and MAIN.k(visit) is None
    origin = note("Their number is set by the network's size, and is no finding.") if is_k_unchosen else None
    return [
        *diffusion_notices(chosen),
        card(None, meaning, headline(chosen), origin, reading_of(chosen)),
        tracing_notice(visit),
    ]


def headline(chosen: Chosen) -> Children:
    summary = chosen.summary
    figures: dict[str, Children] = {
        "Communities": chosen.partition.count,
        "Largest": counted(summary.sizes.max(), "node"),
        "Modularity": f"{summary.modularity:.4f}",
        "Mean Cheeger mixing": summary.mean_cheeger,
    }
    if isinstance(chosen.value, DiffusionCommunities):
        walker, t = chosen.walker, chosen.value.t
        in_steps = {"Time t": t, "Walk": "lazy" if chosen.value.lazy else "plain"}
        figures |= {"Time t": walker.duration(t), "Walk": walker.summary()} if walker.is_timed else in_steps
    return facts(figures)


@page.panel
def selection(visit: Visit) -> Children:
    node, parts = visit.node, []
    if node is None and not visit.get("community"):
        return None
    chosen = MAIN(visit)
    partition, community = chosen.partition, chosen.community
    if node is not None:
        name, own = visit.named_network.display_names[node], int(partition.labels[node])
        where = sets(partition.name_of(own), community=own) if own >= 0 else "no community"
        parts.append(note(f"{name} is in ", where))
    if community is not None:
        state = {key: value for key, value in visit.read.items() if key not in ("tab", "node")}
        members = link("/modules", **state | {"dataset": visit.dataset.id, "method": MAIN.method(visit)})
        parts.append(note(f"{partition.name_of(community)} is shown alone."))
        parts.append(
            row(
                sets("Show all", community=None),
                chosen.selecting_button(),
                dcc.Link("Its members", members, className="text-button"),
            )
        )
    return card(None, *parts) if parts else None


@page.table("Communities", select="community", nodes=MAIN.members)
def communities(visit: Visit) -> pd.DataFrame:
    table = community_table(MAIN(visit))
    table.attrs["note"] = f"Click a row to see that community alone. {CHEEGER} {MODULARITY}"
    return table
