"""The LCP-correlation of Erdős-Rényi networks, over their size and density."""

import pandas as pd

from pages.kit.charts import chart
from pages.kit.controls import Whole
from pages.kit.page import Children
from pages.kit.parts import card, grid, note, row, sets, stack, wide
from pages.kit.visit import Visit
from pages.links.shared import SEED, linked, page
from walkscope.links.analyses.paradigm import ErdosRenyiMaps
from walkscope.links.figures.local_communities import random_map
from walkscope.links.random_maps import RandomMaps

_DEFAULT = ErdosRenyiMaps()
LARGEST = Whole("largest", "Largest network", _DEFAULT.max_nodes, minimum=20, maximum=2_000, step=10)
SAMPLES = Whole("samples", "Networks per cell", _DEFAULT.repeats, minimum=2, maximum=100_000, step=10)


def layout() -> Children:
    return stack(map_controls(), maps())


def _maps(visit: Visit) -> RandomMaps:
    return visit.value(ErdosRenyiMaps(max_nodes=LARGEST(visit), repeats=SAMPLES(visit), seed=SEED(visit)).on())


@page.panel
def map_controls(visit: Visit) -> Children:
    return card(
        None,
        row(*(each.control(visit) for each in (LARGEST, SAMPLES, SEED)), fill=True),
        note(
            "What LCP-correlation does pure chance give? Each cell summarises random networks of n nodes in which "
            "each pair is linked with probability p. ",
            sets("Use the paper's grid, a long job", largest=500, samples=100),
        ),
    )


@page.cached_panel
def maps(visit: Visit) -> Children:
    found, network = _maps(visit), linked(visit)
    own = network.n_nodes, network.binary.nnz / max(network.n_nodes * (network.n_nodes - 1), 1)
    mean = "Dense random networks have a high correlation too, so it says most about a sparse network."
    spread = "The correlation is unstable only in a band near ln n / n, where networks become connected."
    return grid(
        chart(visit, "Mean LCP-correlation", random_map(found, found.mean, "Mean", own), explanation=mean, height=420),
        chart(
            visit,
            "Its spread",
            random_map(found, found.deviation, "Standard deviation", own),
            explanation=spread,
            height=420,
        ),
        wide(map_table()),
    )


@page.table("LCP-correlation of random networks")
def map_table(visit: Visit) -> pd.DataFrame:
    return _maps(visit).table().set_axis(["n", "p", "Mean", "Standard deviation"], axis="columns")
