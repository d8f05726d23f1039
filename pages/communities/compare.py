"""Any two partitions side by side, the user's own labels among them."""

import pandas as pd

from pages.common.annotations import attach_annotations
from pages.common.notices import cost_notice
from pages.common.partitions import MAIN, OWN_LABELS, Chooser, Chosen, grouping_columns
from pages.communities.page import page
from pages.kit.charts import chart
from pages.kit.page import Children, Reply
from pages.kit.parts import card, facts, note, wide, workspace
from pages.kit.visit import Visit
from walkscope.communities import partition
from walkscope.communities.comparison import compare, overlap
from walkscope.communities.figures.partitions import overlap_figure, size_ranks
from walkscope.figures.scene import Scene

FIRST = Chooser(MAIN.default, label="A, on the left")
SECOND = Chooser(
    lambda visit: "diffusion" if FIRST.method(visit) == "leiden" else "leiden", prefix="b-", label="B, on the right"
)


def layout() -> Children:
    side = [first_method(), second_method(), second_cost(), agreement_of_both(), own_labels()]
    return workspace([first_picture(), second_picture()], side, [overlap_of_both(), sizes(), wide(side_by_side())])


def both(visit: Visit) -> dict[str, Chosen]:
    return {
        f"{side}: {chosen.analysis.label()}": chosen for side, chosen in (("A", FIRST(visit)), ("B", SECOND(visit)))
    }


def scene_of(visit: Visit, chooser: Chooser, side: str) -> Scene:
    """A selected node shows its community alone, on each side."""
    chosen = chooser(visit)
    own = -1 if visit.node is None else int(chosen.partition.labels[visit.node])
    return chosen.scene(None if own < 0 else own, f"{side}: {chosen.analysis.label()}")


@page.scene
def first_picture(visit: Visit) -> Scene:
    return scene_of(visit, FIRST, "A")


@page.scene
def second_picture(visit: Visit) -> Scene:
    return scene_of(visit, SECOND, "B")


@page.panel
def first_method(visit: Visit) -> Children:
    return card(None, *FIRST.controls(visit, folded=True))


@page.panel
def second_method(visit: Visit) -> Children:
    return card(None, *SECOND.controls(visit, folded=True))


@page.panel
def second_cost(visit: Visit) -> Children:
    return cost_notice(visit, FIRST) or cost_notice(visit, SECOND)


@page.panel
def agreement_of_both(visit: Visit) -> Children:
    found = compare(*(chosen.partition.labels for chosen in both(visit).values()))
    values = {"NMI": found.nmi, "ARI": found.ari, "Jaccard match": found.jaccard, "Nodes in both": found.nodes}
    meaning = note(
        "Each is 1 for identical partitions. The adjusted Rand index (ARI) is 0 for unrelated ones; normalised mutual "
        "information (NMI) also rises with the number of communities. Click a node to see its community in both."
    )
    return card("Agreement", facts(values), meaning)


@page.panel
def own_labels(visit: Visit) -> Children:
    return add_labels.dropzone("Add your own labels", "A table with a column of nodes and a column of groups")


@page.command
def add_labels(visit: Visit, uploads: list[str]) -> Reply:
    before = grouping_columns(visit.named_network)
    report = attach_annotations(visit, uploads)
    new = [column for column in grouping_columns(visit.named_network) if column not in before]
    if not new:
        return Reply(message=f"{report} No column of groups is ready to compare; see Annotations on the Modules page.")
    return Reply({"b-method": OWN_LABELS + new[0]}, report)


@page.cached_panel
def overlap_of_both(visit: Visit) -> Children:
    (first_title, first), (second_title, second) = both(visit).items()
    shared = overlap(first.partition.labels, second.partition.labels)
    figure = overlap_figure(shared, (first.partition, second.partition), (first_title, second_title))
    explanation = (
        "Where the nodes of each community of A lie in B. One strong cell in a row means that it stays together."
    )
    return chart(visit, "Overlap", figure, explanation=explanation, height=400)


@page.cached_panel
def sizes(visit: Visit) -> Children:
    figure = size_ranks({title: chosen.partition.labels for title, chosen in both(visit).items()})
    return chart(visit, "Community sizes", figure, height=400)


@page.table("Side by side")
def side_by_side(visit: Visit) -> pd.DataFrame:
    chosen = both(visit)
    table = partition.side_by_side(visit.network, [each.partition.labels for each in chosen.values()])
    table.insert(0, "partition", list(chosen))
    titles = {"modularity": "Modularity, unweighted", "weighted_modularity": "Modularity, weighted"}
    table = table.rename(columns=titles if "weighted_modularity" in table else {})
    table = table.rename(columns=lambda name: name.replace("_", " ").capitalize())
    table.attrs["note"] = "For modularity, a node in no community counts as one of its own."
    return table
