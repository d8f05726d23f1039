"""The weights as a matrix and a histogram, and what a threshold does to the network."""

import pandas as pd

from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, more, note, stack, wide, workspace
from pages.kit.verdicts import verdict_text
from pages.kit.visit import Visit
from pages.motifs import choices
from pages.motifs.choices import page
from walkscope.figures.scene import Scene, Values
from walkscope.motifs.analyses.thresholds import EndProperties, FlowLinks, Weights, interval_rules
from walkscope.motifs.figures.flow import matrix_map, strongest_links_scene, threshold_chart, weight_histogram
from walkscope.motifs.flow import MEAN_DPTE
from walkscope.motifs.pte import dpte
from walkscope.motifs.thresholds import above

PROPERTIES = {
    "threshold": "Threshold",
    "arcs": "Links (a mutual pair is two)",
    "density": "Density",
    "one_way": "One-way links",
    "mutual": "Mutual pairs",
    "isolated": "Isolated nodes",
    "assortativity": "Assortativity",
}


def layout(visit: Visit) -> Children:
    below = [matrix(), stack(histogram(), curves()), wide(ends())]
    if choices.origin(visit):
        below = [matrix(), directions(), histogram(), curves(), ends(), flow_table()]
    return workspace(links_picture(), [choices.cautions(), weight_controls(), source()], below)


def _unit(visit: Visit) -> str:
    return "PTE (bits)" if choices.origin(visit) else "Weight"


@page.scene
def links_picture(visit: Visit) -> Scene:
    network, threshold = visit.network, choices.threshold(visit)
    if MEAN_DPTE in network.attributes:
        values = network.attributes[MEAN_DPTE].to_numpy()
        reach = max(abs(values - 0.5).max(), 1e-6)
        colouring = Values(values, "Mean dPTE: above 0.5 sends", diverging=True, limits=(0.5 - reach, 0.5 + reach))
    else:
        kept = above(network.arcs, threshold)
        colouring = Values(kept.sum(axis=1) + network.directed * kept.sum(axis=0), "Links above the threshold")
    return strongest_links_scene(network, threshold, colouring)


@page.panel
def weight_controls(visit: Visit) -> Children:
    rules = interval_rules(visit.dataset, visit.value(Weights()))
    return card("Thresholds", *choices.interval_controls(visit), note(rules), choices.threshold_control(visit))


@page.panel
def source(visit: Visit) -> Children:
    if not (flow := choices.origin(visit)):
        return None
    verdicts = [] if flow.doubt else map(verdict_text, flow.verdicts)  # a doubt is shown above every tab
    return card("From recordings", *verdicts, more("Details", note(flow.method), *map(note, flow.notes)))


@page.cached_panel
def matrix(visit: Visit) -> Children:
    profile = visit.value(Weights())
    figure = matrix_map(profile.matrix, visit.named_network.display_names, _unit(visit), block=profile.block)
    text = "From the row to the column. An empty cell has no link."
    if profile.block > 1:
        text += f" Each cell is the strongest link between two runs of {profile.block:,} nodes."
    return chart(visit, "Weight matrix", figure, explanation=text, height=500)


@page.cached_panel
def directions(visit: Visit) -> Children:
    if not choices.origin(visit):
        return None
    floor = _noise_floor(visit)
    figure = matrix_map(
        dpte(visit.network.arcs.toarray(), floor), visit.named_network.display_names, "dPTE", middle=0.5
    )
    unknown = "" if floor is None else " It is 0.5 where there is no link either way."
    return chart(visit, "Direction", figure, explanation=f"Above 0.5, the row drives the column.{unknown}", height=500)


def _noise_floor(visit: Visit) -> float | None:
    flow = choices.origin(visit)
    return flow.noise_floor if flow else None


@page.cached_panel
def histogram(visit: Visit) -> Children:
    figure = weight_histogram(visit.value(Weights()), choices.interval(visit), _unit(visit), _noise_floor(visit))
    return chart(
        visit,
        "Histogram of weights",
        figure,
        explanation="The interval between the two thresholds is shaded.",
        height=230,
    )


@page.cached_panel
def curves(visit: Visit) -> Children:
    figure = threshold_chart(visit.value(Weights()), choices.interval(visit))
    title = "Links and isolated nodes"
    return chart(
        visit,
        title,
        figure,
        explanation="Click a curve to set the threshold.",
        select="tau",
        also=choices.ONE_THRESHOLD,
        height=230,
    )


@page.table("The network at both ends")
def ends(visit: Visit) -> pd.DataFrame:
    interval = choices.interval(visit)
    found = visit.value(EndProperties(low=interval.low, high=interval.high))[list(PROPERTIES)].to_numpy(dtype=float)
    table = pd.DataFrame(
        {"Property": list(PROPERTIES.values()), "At the lower threshold": found[0], "At the upper threshold": found[1]}
    )
    table.attrs["note"] = "Assortativity correlates a source's out-degree with its target's in-degree."
    return table


@page.table("Flow between channels", height=264)
def flow_table(visit: Visit) -> pd.DataFrame:
    headings = {
        "source": "From",
        "target": "To",
        "pte": "PTE",
        "dpte": "dPTE",
        "exceeds_surrogates": "Above surrogates",
    }
    return visit.value(FlowLinks()).rename(columns=headings)
