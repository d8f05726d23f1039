"""The 13 motifs: their counts against random networks, and their instances."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from pages.kit.charts import chart
from pages.kit.page import Children
from pages.kit.parts import badge, card, facts, note, number, sets, stack, wide, workspace
from pages.kit.visit import Visit
from pages.motifs import choices
from pages.motifs.choices import page
from walkscope.arrays import Array
from walkscope.figures.scene import Scene
from walkscope.motifs.analyses.motifs import Census, Overexpression, possible
from walkscope.motifs.analyses.places import Instances
from walkscope.motifs.figures.motifs import glyph, instances_scene, z_bars
from walkscope.motifs.overexpression import MAX_P, MIN_DISJOINT, MIN_RATIO
from walkscope.motifs.shapes import TRIADS, Motif, find_motif
from walkscope.wording import counted

RARE_Z = -3
HEADINGS = {
    "motif": "Id",
    "name": "Name",
    "triad": "Also",
    "count": "Count",
    "random_mean": "Null mean",
    "random_sd": "Null SD",
    "z": "z",
    "ratio": "Ratio",
    "p": "p",
    "disjoint": "Disjoint",
    "overexpressed": "Overexpressed",
}


def layout() -> Children:
    side = [choices.cautions(), chosen(), network_controls()]
    return stack(gallery(), workspace(instances_picture(), side, [z_scores(), instance_table(), wide(motif_table())]))


def shown_table(visit: Visit, table: pd.DataFrame) -> pd.DataFrame:
    """The motifs that can occur, under headings for people."""
    table = possible(visit.engine.context(visit.dataset), table)
    table = table.assign(name=[choices.motif_name(visit, find_motif(motif)) for motif in table["motif"]])
    table = table.assign(triad=table["triad"] + ", " + table["benson"]).drop(columns="benson")
    return table.rename(columns={"threshold": "Threshold", **HEADINGS})


def _test(visit: Visit) -> Overexpression:
    return Overexpression(threshold=choices.threshold(visit), **choices.null_parameters(visit))


def _counts(visit: Visit) -> pd.DataFrame:
    """With the comparison against random networks, once there is one."""
    census = visit.value(Census(threshold=choices.threshold(visit)))
    tested = visit.stored(_test(visit))
    table = possible(visit.engine.context(visit.dataset), census if tested is None else tested)
    return table.set_axis(table["motif"].tolist())


def _instances(visit: Visit) -> Instances:
    analysis = Instances(threshold=choices.threshold(visit), motif=choices.chosen_motif(visit, TRIADS))
    visit.value(Census(threshold=analysis.threshold))
    usual = choices.resolved(visit, analysis)
    return usual if analysis.motif else _most_overexpressed(visit, usual) or usual


def _most_overexpressed(visit: Visit, usual: Instances) -> Instances | None:
    """What the tab opens on, unless the usual motif is overexpressed too or the other's instances need a job."""
    counts = _counts(visit)
    if "z" not in counts or counts["overexpressed"].get(usual.motif, False):
        return None
    scores = counts["z"][counts["overexpressed"]].dropna()
    analysis = usual.model_copy(update={"motif": int(scores.idxmax())}) if len(scores) else None
    return analysis if analysis and visit.stored(analysis) else None


@page.panel
def gallery(visit: Visit) -> Children:
    current = _instances(visit).motif
    tiles = [
        _tile(visit, find_motif(motif), row, motif == current) for motif, row in _counts(visit).to_dict("index").items()
    ]
    return html.Div(tiles, className="motif-gallery")


def _tile(visit: Visit, motif: Motif, row: dict[Any, Any], is_chosen: bool) -> Children:
    name = choices.motif_name(visit, motif)
    picture = html.Img(src=glyph(motif, directed=visit.dataset.manifest.directed), alt=f"Motif {motif.id}, {name}")
    lines = [html.Strong(str(motif.id)), html.Span(_short(row["count"]), className="motif-count")]
    if "z" in row:
        score = "z undefined" if np.isnan(row["z"]) else f"z {number(round(row['z'], 1))}"
        lines.append(html.Span(f"{score} ▲" if row["overexpressed"] else score, className="motif-z"))
    marks = {"is-chosen": is_chosen, "is-over": row.get("overexpressed"), "is-absent": not row["count"]}
    classes = " ".join(["motif-tile", *(mark for mark, applies in marks.items() if applies)])
    return sets(html.Span([picture, *lines], title=name), classes, motif=motif.id, instance=None)


def _short(count: int) -> str:
    return f"n = {count:,}" if count < 10**6 else f"n = {count / 10**6:,.1f} M"


@page.scene
def instances_picture(visit: Visit) -> Scene:
    analysis = _instances(visit)
    found = visit.value(analysis)
    example = visit.index("instance", len(found.examples))
    return instances_scene(found, analysis.shape, directed=visit.dataset.manifest.directed, example=example)


@page.panel
def chosen(visit: Visit) -> Children:
    motif = _instances(visit).shape
    row = _counts(visit).loc[motif.id]
    title = f"Motif {motif.id}: {choices.motif_name(visit, motif)}"
    names = note(
        f"Triad {motif.triad}; {motif.benson} in Benson et al. ",
        choices.links_sentence(visit.dataset, choices.threshold(visit)),
    )
    if "z" not in row:
        return card(title, names, facts({"Instances": row["count"]}), significance())
    random = f"{number(round(row['random_mean'], 1))} ± {number(row['random_sd'], 2)}"
    enough, is_least_p = row["disjoint"] >= MIN_DISJOINT, row["p"] < 1 / _test(visit).networks
    verdict = "Not overexpressed, but rarer than by chance" if row["z"] < RARE_Z else "Not overexpressed"
    verdict = "▲ Overexpressed" if row["overexpressed"] else verdict
    criteria = {
        f"p < {MAX_P}": (row["p"] < MAX_P, f"p {'≤' if is_least_p else '='} {number(row['p'], 2)}"),
        f"{MIN_DISJOINT} instances share no node": (enough, f"{row['disjoint']} {'or more' if enough else 'found'}"),
        f"{MIN_RATIO} times the random mean": (row["ratio"] >= MIN_RATIO, f"ratio {number(row['ratio'], 3)}"),
    }
    lines = [
        html.Li([html.Span(f"{'✓' if met else '✗'} {criterion}"), badge(found, "good" if met else "plain")])
        for criterion, (met, found) in criteria.items()
    ]
    return card(
        title,
        names,
        html.Div(
            facts({"Instances": row["count"], "Random": random, "z": round(row["z"], 1)}), className="motif-facts"
        ),
        html.Strong(verdict, className="control-label"),
        html.Ul(lines, className="motif-criteria"),
        note("The random counts do not vary, so z is undefined.") if np.isnan(row["z"]) else None,
    )


@page.panel
def significance(visit: Visit) -> Children:
    """Stands beside the picture only until the random networks are there."""
    visit.value(_test(visit))
    return None


@page.panel
def network_controls(visit: Visit) -> Children:
    return card("Settings", choices.threshold_control(visit), *choices.null_controls(visit), choices.recordings_link())


@page.cached_panel
def z_scores(visit: Visit) -> Children:
    table = possible(visit.engine.context(visit.dataset), visit.value(_test(visit)))
    advice = " The other null can give another answer." if visit.dataset.manifest.directed else ""
    explanation = f"{choices.null_sentence(visit)}{advice}"
    return chart(visit, "z-scores", z_bars(table, _instances(visit).motif), explanation=explanation, select="motif")


def _instance_nodes(visit: Visit, rows: pd.DataFrame) -> Array:
    return visit.value(_instances(visit)).examples[rows.index].ravel()


@page.table("Instances", select="instance", height=300, nodes=_instance_nodes)
def instance_table(visit: Visit) -> pd.DataFrame:
    analysis = _instances(visit)
    count = visit.value(Census(threshold=analysis.threshold)).set_index("motif")["count"][analysis.motif]
    examples = visit.value(analysis).examples if count else np.empty((0, 3), dtype=int)
    columns = ["Top node", "Left node", "Right node"]
    table = pd.DataFrame(visit.named_network.display_names[examples], columns=columns)
    listed = f"The first {len(examples):,} of {counted(count, 'instance')}. " if len(examples) < count else ""
    table.attrs["note"] = f"{listed}Nodes are placed as in the motif's drawing. Click a row to see it in 3D."
    table.attrs |= {"title": f"Instances of motif {analysis.motif}", "empty": str(analysis.shape.absent())}
    return table


@page.table("All motifs", select="motif", height=460)
def motif_table(visit: Visit) -> pd.DataFrame:
    counts = _counts(visit)
    table, sentences = shown_table(visit, counts), [choices.links_sentence(visit.dataset, choices.threshold(visit))]
    if "z" in counts:
        sentences += [choices.null_sentence(visit), "An empty z is undefined, since the random counts do not vary."]
        sentences.append(f"Disjoint counts the instances that share no node, up to {MIN_DISJOINT}.")
    table.attrs["note"] = " ".join(["Ids are mfinder's, and counts are of induced subgraphs.", *sentences])
    return table
