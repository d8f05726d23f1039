"""Both networks in 3D, the table of pairs, and the signatures of the chosen one."""

import numpy as np
import pandas as pd

from pages.alignment.choices import aligned_if_ready, chosen_pair, named, page, pair, placed
from pages.alignment.controls import unanswered
from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.visit import Visit
from walkscope.alignment.figures.networks import pair_figure, signature_figure


@page.cached_panel
def both_networks(visit: Visit) -> Children:
    if waiting := unanswered(visit):
        return waiting
    result, both = placed(visit), pair(visit)
    figure = pair_figure(result.alignment, result.positions, both.names, chosen=chosen_pair(visit, result.alignment))
    has_coordinates = both.g.manifest.has_positions and both.h.manifest.has_positions
    where = (
        "Each network is at its own coordinates." if has_coordinates else "Partners sit in the same place on each side."
    )
    explanation = f"{where} Click a node to choose its pair, or a legend entry to hide its lines."
    figure.update_layout(uirevision=both.g.id + both.h.id)
    return chart(visit, "Aligned networks", figure, explanation=explanation, select="pair")


@page.table("Pairs", select="pair")
def pairs(visit: Visit) -> pd.DataFrame:
    if (alignment := aligned_if_ready(visit)) is None:
        return not_ready()
    details = alignment.details.set_index(alignment.matches[:, 0])
    table = pd.DataFrame(
        {
            "In G": details.source,
            "In H": details.target,
            "Similarity": details.similarity,
            "Conserved edges": details.conserved_edges,
            "Arbitrary": np.where(details.arbitrary, "yes", "no") + (", " + details.note).str.removesuffix(", "),
        }
    )
    table.attrs["note"] = (
        "Choose a pair to see its signatures. A pair is arbitrary when another node, interchangeable or isolated, "
        "would match exactly as well."
    )
    return named(visit, table)


def not_ready() -> pd.DataFrame:
    table = pd.DataFrame()
    table.attrs["empty"] = "This appears once the networks are aligned."
    return table


@page.cached_panel
def signatures(visit: Visit) -> Children:
    alignment = aligned_if_ready(visit)
    if alignment is None or not len(alignment.matches):
        return None
    chosen = chosen_pair(visit, alignment)
    explanation = (
        f"How often each node of the {'best-linked' if chosen is None else 'chosen'} pair takes each of the 73 places "
        "in a small subgraph. Orbit 0 is the degree, and 3 counts triangles."
    )
    shown = int(alignment.g.degrees[alignment.matches[:, 0]].argmax()) if chosen is None else chosen
    figure = signature_figure(alignment, shown).update_layout(uirevision=str(chosen))
    return chart(visit, "Signatures", figure, explanation=explanation, height=360)
