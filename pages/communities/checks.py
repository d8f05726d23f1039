"""How far the communities depend on the seed, on k, and on the truncation of the spectrum."""

import numpy as np

from pages.common.partitions import MAIN
from pages.communities.page import page
from pages.communities.spaces import folded_method, selection
from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, number, sets, wide, workspace
from pages.kit.visit import Visit
from walkscope.communities.analyses.measures import CheegerAgainstK, OtherSeeds, TruncationError, is_seeded
from walkscope.communities.diffusion import resolve
from walkscope.communities.figures.measures import curve, ranked
from walkscope.figures.scene import Scene, Values
from walkscope.walk.analyses.spectrum import Eigenpairs


def layout() -> Children:
    side = [folded_method(), agreement(), selection()]
    return workspace(stable_picture(), side, [cheeger_against_k(), truncation(), wide(stable_communities())])


@page.scene
def stable_picture(visit: Visit) -> Scene:
    chosen = MAIN(visit)
    scene = chosen.scene(chosen.community)
    if not is_seeded(chosen.analysis):
        return scene
    nodes = visit.value(chosen.measure(OtherSeeds)).stability.nodes
    return Scene(Values(1 - nodes, "Share of seeds that move it", limits=(0, 1)), scene.focus)


@page.panel
def agreement(visit: Visit) -> Children:
    chosen = MAIN(visit)
    if not is_seeded(chosen.analysis):
        return card("Stability across seeds", note("This method draws no random numbers: every run gives the same."))
    found = visit.value(chosen.measure(OtherSeeds)).stability
    indices = found.rand_indices
    values = {
        "Mean ARI": number(indices.mean(), 3),
        "Range": f"{number(indices.min(), 3)} to {number(indices.max(), 3)}",
        "Nodes that never move": f"{(found.nodes == 1).sum() / np.isfinite(found.nodes).sum():.0%}",
    }
    meaning = note(
        f"The method was run with {len(indices)} more seeds. The adjusted Rand index (ARI) is 1 when they give the "
        "same communities, and 0 for chance. In the picture, bright nodes change community with the seed: draw no "
        "conclusion from a border there."
    )
    return card("Stability across seeds", facts(values), meaning)


@page.cached_panel
def stable_communities(visit: Visit) -> Children:
    chosen = MAIN(visit)
    if not is_seeded(chosen.analysis):
        return None
    values, selected = visit.value(chosen.measure(OtherSeeds)).stability.communities, chosen.community
    figure = ranked(values, chosen.partition, title="Jaccard index", bright=[] if selected is None else [selected])
    explanation = (
        "Each community's overlap with its best match, averaged over the other seeds. At 1 it always returns whole."
    )
    figure.update_yaxes(range=[0, 1.05])
    return chart(visit, "Stability of each community", figure, explanation=explanation, select="community")


@page.cached_panel
def cheeger_against_k(visit: Visit) -> Children:
    if MAIN.model(visit) != "steps":
        return card(
            None,
            note("The checks against k and against truncation are those of steps. ", sets("Use steps", model="steps")),
        )
    analysis = MAIN.diffusion(visit)
    ks, mixing = visit.value(CheegerAgainstK(t=analysis.t, lazy=analysis.lazy, seed=analysis.seed))
    k = resolve(visit.value(Eigenpairs()), analysis.k, analysis.t, analysis.lazy)[0]
    figure = curve(ks, mixing, x_title="Diffusion communities k", y_title="Mean Cheeger mixing", mark=k)
    explanation = (
        "Smaller communities have more border, so compare networks only at equal k. Click a point to use its k."
    )
    return chart(visit, "Cheeger mixing against k", figure, explanation=explanation, select="k")


@page.cached_panel
def truncation(visit: Visit) -> Children:
    if MAIN.model(visit) != "steps":
        return None
    spectrum = visit.value(Eigenpairs())
    if len(spectrum.values) == len(spectrum.nodes):
        return card(
            "Truncation error", note("Every eigenpair of this network is stored, so there is no error at any t.")
        )
    times, errors = visit.value(TruncationError())
    figure = curve(times, errors, x_title="Steps t", y_title="‖Tᵗ − T̂ᵗ‖ / ‖Tᵗ‖", log_y=True)
    explanation = (
        f"What the {len(spectrum.values):,} stored eigenpairs miss of the walk, by power iteration; τ is "
        f"{number(spectrum.relaxation_time)}. Where they miss much, Walkscope uses the exact walk instead."
    )
    return chart(visit, "Truncation error", figure, explanation=explanation)
