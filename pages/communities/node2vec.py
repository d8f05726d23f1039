"""node2vec's communities beside the diffusion communities, and the search for its parameters."""

import numpy as np
import pandas as pd
from dash import html

from pages.common.notices import reading_of
from pages.common.partitions import Chooser
from pages.communities.page import page
from pages.kit.charts import chart
from pages.kit.controls import Whole
from pages.kit.page import Children
from pages.kit.parts import card, facts, note, sets, wide, workspace
from pages.kit.visit import Visit
from walkscope.communities.analyses.node2vec import Node2vecSearch
from walkscope.communities.comparison import compare
from walkscope.communities.figures.partitions import search_scores
from walkscope.communities.node2vec import check_usable, training_seconds
from walkscope.communities.node2vec_search import GRID, drawn_options
from walkscope.communities.walktrap import rough_duration
from walkscope.figures.scene import Scene
from walkscope.settings import settings

NODE2VEC, DIFFUSION = Chooser("node2vec"), Chooser("diffusion")
TRIALS = Whole("trials", "Combinations to try", 40, minimum=1, maximum=len(GRID))
COLUMNS = {
    "p": "p",
    "q": "q",
    "walk_length": "Length",
    "dimension": "Dimension",
    "score": "Score",
    "cheeger_mixing": "Cheeger mixing",
    "jaccard_match": "Jaccard match",
    "walk": "Walk",
}


def layout() -> Children:
    side, below = [embedding_controls(), match()], [search_controls(), scores(), wide(trials())]
    return workspace([embedding_picture(), diffusion_picture()], side, below)


@page.scene
def embedding_picture(visit: Visit) -> Scene:
    return NODE2VEC(visit).scene(None, "node2vec")


@page.scene
def diffusion_picture(visit: Visit) -> Scene:
    return DIFFUSION(visit).scene(None, "Diffusion")


@page.panel
def embedding_controls(visit: Visit) -> Children:
    meaning = "k-means on an embedding learnt from walks. A high p avoids stepping back; a low q leads outwards."
    return card("node2vec", note(meaning), *NODE2VEC.controls(visit))


@page.panel
def match(visit: Visit) -> Children:
    ours, theirs = NODE2VEC(visit), DIFFUSION(visit)
    values = {
        "Jaccard match": compare(theirs.partition.labels, ours.partition.labels).jaccard,
        "Communities": ours.partition.count,
        "Cheeger, node2vec": ours.summary.mean_cheeger,
        "Cheeger, diffusion": theirs.summary.mean_cheeger,
    }
    meaning = note("The match is the mean overlap of the best pairing with the diffusion communities; 1 is identical.")
    return card(None, facts(values), meaning, reading_of(ours))


@page.panel
def search_controls(visit: Visit) -> Children:
    meaning = (
        f"Song et al. tried all {len(GRID):,} combinations of p, q, length and dimension. Fewer are drawn at random."
    )
    aim = note("Which parameters bring node2vec closest to the diffusion communities, while keeping them compact?")
    return card("Parameter search", aim, note(meaning), TRIALS.control(visit), forecast())


@page.panel
def forecast(visit: Visit) -> Children:
    nodes, options = visit.dataset.manifest.nodes, drawn_options(TRIALS(visit), NODE2VEC.seed(visit))
    seconds = sum(training_seconds(nodes, each) for each in options) / settings().threads
    return note(f"That takes about {rough_duration(seconds)}.")


def searched(visit: Visit) -> pd.DataFrame:
    check_usable(visit.dataset.manifest.nodes)
    analysis = Node2vecSearch(partition=DIFFUSION.diffusion(visit), trials=TRIALS(visit), seed=NODE2VEC.seed(visit))
    return visit.value(analysis)


@page.cached_panel
def scores(visit: Visit) -> Children:
    table = searched(visit)
    best = table.iloc[0]
    means = ", ".join(f"{walk} {score:.3f}" for walk, score in table.groupby("walk")["score"].mean().items())
    state = {"p": best["p"], "q": best["q"], "length": best["walk_length"], "dimension": best["dimension"]}
    explanation: Children = [
        f"The score is the mean of the Cheeger mixing and the Jaccard distance. On average: {means}. ",
        sets(
            "Use the best combination",
            **{key: np.format_float_positional(value, trim="-") for key, value in state.items()},
        ),
    ]
    return chart(visit, "Scores of the search", search_scores(table), explanation=html.Span(explanation))


@page.table("Combinations, best first")
def trials(visit: Visit) -> pd.DataFrame:
    table = searched(visit)[list(COLUMNS)].rename(columns=COLUMNS)
    table.attrs["note"] = "“No return” means p > max(q, 1), and “with return” p < min(q, 1)."
    return table
