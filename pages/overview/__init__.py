"""One dataset at a glance: its size, degrees, pieces and spectrum, with its exports and its share link."""

import numpy as np
import pandas as pd
from dash import dcc

from pages.common.notices import tracing_notice
from pages.common.sharing import sharing_card
from pages.kit.addresses import link
from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, facts, more, note, number, reading, workspace
from pages.kit.visit import Visit
from pages.overview.exporting import export
from pages.overview.page import page
from walkscope.arrays import Array
from walkscope.figures.overview import degree_distribution, spectrum_figure
from walkscope.figures.scene import Groups, Scene, Values
from walkscope.readers.report import Report
from walkscope.walk.analyses.spectrum import Eigenpairs
from walkscope.writers.exports import component_table

FEW_DEGREES = 5


@page.body
def body(visit: Visit) -> Children:
    return workspace(picture(), [about(), export(), sharing()], [degrees(), spectrum(), nodes(), components()])


@page.scene
def picture(visit: Visit) -> Scene:
    degree = visit.network.degrees
    counts = np.bincount(degree)
    if np.count_nonzero(counts) <= FEW_DEGREES:  # on a bar, a mesh would be all in the colour of one end
        commonest = np.argsort(-counts, kind="stable")
        return Scene(Groups(np.argsort(commonest)[degree], "Degree", [str(each) for each in commonest]))
    return Scene(Values(degree, "Degree", log=bool(degree.min() > 0 and degree.max() > 10 * np.median(degree))))


@page.panel
def about(visit: Visit) -> Children:
    manifest, network, stored = visit.dataset.manifest, visit.network, visit.stored(Eigenpairs())
    figures = {
        "Nodes": network.n_nodes,
        "Arcs" if network.directed else "Edges": network.n_edges,
        **({"Linked pairs": network.binary.nnz // 2} if network.directed else {}),
        "Mean degree": network.degrees.mean(),
        "Components": network.components.max() + 1,
        f"Relaxation time τ{', ignoring direction' if network.directed else ''}": f"{stored.relaxation_time:,.1f} steps"
        if stored
        else "not computed",
    }
    tau = note("τ is the time in which a walk's distance from its long-run spread shrinks by a factor of e.")
    report = more("Import report", *map(note, Report(**manifest.report).sentences())) if manifest.report else None
    manage = None
    if visit.store.can_change(visit.dataset):
        manage = dcc.Link("Manage", href=link("/upload", upload=visit.dataset.id), className="text-button")
    source = note(f"{manifest.description} {manifest.credit}") if manifest.description else None
    parts = [source, facts(figures), tau, reading(network, largest_component=True), tracing_notice(visit), report]
    return card(manifest.name, *parts, tools=manage)


@page.panel
def sharing(visit: Visit) -> Children:
    return sharing_card(visit, visit.dataset)


@page.cached_panel
def degrees(visit: Visit) -> Children:
    return chart(visit, "Degree distribution", degree_distribution(visit.network.degrees))


@page.cached_panel
def spectrum(visit: Visit) -> Children:
    stored = visit.value(Eigenpairs())
    explanation = (
        f"The {len(stored.values):,} eigenvalues of largest magnitude. Those near 1 are slow modes, and those near −1 "
        f"alternate between two sides. The largest residual is {number(stored.residuals.max(), 2)}."
    )
    return chart(visit, "Spectrum of the walk", spectrum_figure(stored.values), explanation=explanation)


@page.table("Nodes", select="node")
def nodes(visit: Visit) -> pd.DataFrame:
    network = visit.named_network
    columns = {"Name": network.display_names} | ({} if network.labels is None else {"Id": network.names})
    columns |= {"Degree": network.degrees, "Component": network.components + 1}
    own = pd.DataFrame({name: pd.Series(values, dtype=values.dtype) for name, values in columns.items()})
    return pd.concat([own, network.attributes], axis="columns")


def _component_nodes(visit: Visit, rows: pd.DataFrame) -> Array:
    return np.flatnonzero(np.isin(visit.network.components, rows.index))


@page.table("Components", nodes=_component_nodes)
def components(visit: Visit) -> pd.DataFrame:
    network = visit.network
    frame = component_table(network).set_axis(["Component", "Nodes", "Arcs" if network.directed else "Edges"], axis=1)
    frame["Share of nodes (%)"] = 100 * frame["Nodes"] / network.n_nodes
    frame.attrs["row name"] = "Component {0}"
    frame.attrs["note"] = "A walk never leaves its component. The spectrum and τ are those of the largest."
    return frame
