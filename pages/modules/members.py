"""The communities that hold the nodes of interest, and the members of one of them."""

import numpy as np
import pandas as pd
from dash import html

from pages.common.notices import reading_of
from pages.common.partitions import community_table
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, row, sets, wide, workspace
from pages.kit.visit import Visit
from pages.modules import hits, subject
from pages.modules.hits import hit_nodes
from pages.modules.page import page
from pages.modules.subject import METHOD, holding, node_table, opened
from walkscope.communities.partition import members_by_degree
from walkscope.wording import counted

SHOWN_MEMBERS = 5
LISTED_COMMUNITIES = 8


def layout() -> Children:
    side = [hits.names(), subject.cost(), whereabouts(), subject.method()]
    return workspace(subject.picture(), side, [highest(), lowest(), found(), communities(), wide(members())])


@page.panel
def whereabouts(visit: Visit) -> Children:
    chosen = METHOD(visit)
    partition, summary, community = chosen.partition, chosen.summary, opened(chosen)
    counts, total = holding(chosen), len(hit_nodes(visit))
    holders = [
        note(
            sets(partition.name_of(label), community=int(label)),
            f" holds {count:,} of the {counted(total, 'node')} found.",
        )
        for label, count in counts.head(LISTED_COMMUNITIES).items()
    ]
    if len(counts) > LISTED_COMMUNITIES:
        holders.append(note("The table below has the others."))
    values = {
        "Nodes": summary.sizes[community],
        "Cheeger mixing": summary.cheeger[community],
        "Communities in all": partition.count,
        "Their modularity": f"{summary.modularity:.4f}",
    }
    buttons = [sets("Close it", community=None) if chosen.community is not None else None]
    if visit.node is not None and (own := int(partition.labels[visit.node])) not in (-1, subject.asked_for(chosen)):
        buttons.append(sets(f"Open the community of {visit.named_network.display_names[visit.node]}", community=own))
    advice = (
        note("Paste names above, or pick a community in the table below.")
        if subject.asked_for(chosen) is None
        else None
    )
    parts = [*holders, advice, facts(values), reading_of(chosen), subject.simulated_note(visit)]
    method = html.Span(chosen.analysis.label(), className="hint")
    return card(partition.name_of(community), *parts, row(*buttons) if any(buttons) else None, tools=method)


def member_table(visit: Visit) -> pd.DataFrame:
    chosen, network = METHOD(visit), visit.network
    nodes, inside = members_by_degree(network.binary, network.names, chosen.partition.labels, opened(chosen))
    table = node_table(visit.named_network, nodes, {"Degree inside": inside, "Degree": network.degrees[nodes]})
    table.attrs["title"] = f"Members of {chosen.partition.name_of(opened(chosen))}"
    return table


def portraits(title: str, members: pd.DataFrame) -> Children:
    rows, rest = members[:SHOWN_MEMBERS], members[SHOWN_MEMBERS:]
    tied = int((rest["Degree inside"] == rows["Degree inside"].iloc[-1]).sum())
    items = [
        html.Div(
            [
                row(
                    sets(member["Name"], node=node),
                    html.Span(f"{member['Degree inside']:,} inside, {member['Degree']:,} in all", className="hint"),
                ),
                note(member.get("Annotation", "")),
            ]
        )
        for node, member in rows.to_dict("index").items()
    ]
    others = note(f"And {counted(tied, 'more member')} with as many links inside.") if tied else None
    return card(title, *items, others, None if "Annotation" in rows else subject.lacking("descriptions"))


@page.panel
def highest(visit: Visit) -> Children:
    return portraits("Members of highest degree", member_table(visit))


@page.panel
def lowest(visit: Visit) -> Children:
    return portraits("Members of lowest degree", member_table(visit)[::-1])


@page.table("Your nodes", select="node", height=260)
def found(visit: Visit) -> pd.DataFrame:
    nodes, partition = hit_nodes(visit), METHOD(visit).partition
    table = node_table(visit.named_network, nodes, {"Community": partition.shown_for(nodes)})
    table.attrs["empty"] = "Paste names beside the picture to see which communities hold them."
    return table


@page.table("Communities", select="community", height=260, nodes=METHOD.members)
def communities(visit: Visit) -> pd.DataFrame:
    chosen = METHOD(visit)
    table = community_table(chosen)[["Community", "Nodes", "Cheeger mixing"]]
    table.insert(1, "Yours", holding(chosen).reindex(np.arange(len(table)), fill_value=0))
    return table.sort_values("Yours", ascending=False, kind="stable")


@page.table("Members", select="node")
def members(visit: Visit) -> pd.DataFrame:
    return member_table(visit)
