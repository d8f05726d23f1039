"""What the tabs of the Compare page have in common."""

import pandas as pd

from pages.common.partitions import IS_LAZY, WALKS
from pages.kit.charts import chart
from pages.kit.controls import Choice, Whole
from pages.kit.page import Children, Page
from pages.kit.parts import grid, notice, stack
from pages.kit.visit import Visit
from walkscope.compare.figures import cheeger_bars, entry_bars, exit_bars, spread_curves
from walkscope.compare.findings import Named, cautions, summary_table


def first_tab(visit: Visit) -> str:
    """An address that lists datasets to compare opens on them."""
    return "datasets" if not visit.get("tab") and visit.get("compared") else "cohort"


page = Page(
    "/compare",
    "Compare",
    "Do groups of specimens differ? And is one network coherent or uneven, beside others?",
    order=95,
    is_beside_datasets=lambda visit: (visit.get("tab") or first_tab(visit)) == "cohort",
    settings_beside_datasets=(
        *("cohort", "first", "second", "paired", "view", "only", "measure", "specimen"),
        *("model", "speed", "diffusivity", "drop", "viscosity", "by", "stronger", "t_above", "node_measure", "top"),
    ),
)

K = Whole("k", "Communities k, for all", None, minimum=2)
WALK = Choice("walk", "Walk, for all", WALKS, look="segments")


def is_lazy(visit: Visit) -> bool | None:
    return IS_LAZY[WALK(visit)]


def method(profiles: Named) -> str:
    first = profiles[0][1]
    return (
        f"Each network's largest component is divided into {first.k} diffusion communities at its own τ, with the "
        f"{'lazy' if first.lazy else 'plain'} walk. Direction is ignored."
    )


def mixing_chart(visit: Visit, profiles: Named) -> Children:
    explanation = (
        "The share of a community's link weight that leaves it (or of the rest's, if that is less). It is low where "
        "communities are compact, as in a mesh or a modular network, and high in a random one."
    )
    return chart(visit, "Mixing: lower is more spatially coherent", cheeger_bars(profiles), explanation=explanation)


def spread_charts(visit: Visit, profiles: Named) -> list[Children]:
    charts = {
        "Heterogeneity of entry": (
            entry_bars,
            "Song et al.'s measure: how much communities differ in how easily a walker enters them, at the time when "
            "they differ most. It reflects a network's outline as well as its texture.",
        ),
        "Heterogeneity of exit": (exit_bars, "The same for leaving them. It depends less on their mean degree."),
        "Heterogeneity over time": (
            spread_curves,
            "When the communities differ. Each curve is the mean over the seeds.",
        ),
    }
    return [chart(visit, title, draw(profiles), explanation=text) for title, (draw, text) in charts.items()]


def figures(visit: Visit, profiles: Named) -> Children:
    drawn = grid(mixing_chart(visit, profiles), *spread_charts(visit, profiles))
    return stack(*(notice(text) for text in cautions(profiles)), drawn)


def table(profiles: Named) -> pd.DataFrame:
    frame = summary_table(profiles)
    frame.attrs["note"] = (
        "Means over the seeds; more columns lie to the right. SD says how much the communities differ in the chance "
        "to enter or exit one, at its peak. Heterogeneity is SD times the number of nodes, which compares across sizes."
    )
    return frame
