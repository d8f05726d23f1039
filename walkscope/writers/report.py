"""One self-contained HTML report on a dataset: figures, tables, and a methods paragraph to publish."""

import base64
import datetime
from collections import defaultdict
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import plotly.io
from plotly.offline import get_plotlyjs

from walkscope.analysis import Engine, Result
from walkscope.annotations.analyses import annotated_network
from walkscope.arrays import Array
from walkscope.figures.network import scene_figure
from walkscope.figures.overview import degree_distribution
from walkscope.figures.scene import Scene
from walkscope.figures.theme import PLOTLY_CONFIG, template
from walkscope.layout.analyses import Layout
from walkscope.network import Network
from walkscope.readers.report import Report
from walkscope.store.dataset import MADE_FROM, Dataset
from walkscope.wording import options_text
from walkscope.writers.gathering import title_of
from walkscope.writers.tables import to_csv

ROWS_SHOWN, ROWS_ATTACHED = 20, 20_000


def report_html(engine: Engine, dataset: Dataset, results: list[Result[Any]]) -> str:
    network, layout = annotated_network(engine.store, dataset), Layout().on(dataset)
    positions = engine.get(layout) if network.positions is None and engine.has(layout) else network.positions
    sections = [
        {"title": "The network", "figures": {"Degree distribution": _json(degree_distribution(network.degrees))}}
    ]
    drawn = (section(title_of(each), each, _drawn(each, network, positions)) for each in results)
    sections += [each for each in drawn if any(each[part] for part in ("figures", "table", "cautions", "verdicts"))]
    return rendered(dataset, results, sections, [_data_sentences(dataset), *_methods(results)])


def rendered(dataset: Dataset, results: list[Result[Any]], sections: list[dict[str, Any]], methods: list[str]) -> str:
    versions = sorted(
        {f"{name} {version}" for result in results for name, version in result.stored.record["packages"].items()}
    )
    page = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    return page.render(
        dataset=dataset.manifest,
        date=datetime.date.today(),
        sections=sections,
        methods=methods,
        versions=versions,
        references=list(dict.fromkeys(paper for result in results for paper in result.cites)),
        config=PLOTLY_CONFIG | {"modeBarButtonsToRemove": []},
        plotly=get_plotlyjs(),
    )


def _methods(results: list[Result[Any]]) -> list[str]:
    """A paragraph for the analyses of each paper, so that an author can take the ones that they used."""
    by_paper = defaultdict(list)
    for result in results:
        if text := result.methods():
            by_paper[tuple(result.cites[-1:])].append(text)
    return [" ".join(dict.fromkeys(texts)) for texts in by_paper.values()]


def section(
    title: str, result: Result[Any], figures: dict[str, Any], rows: int = ROWS_SHOWN, table: pd.DataFrame | None = None
) -> dict[str, Any]:
    """`table` takes the place of the result's own."""
    drawn = {caption: _json(figure) for caption, figure in figures.items()}
    said = {"cautions": result.cautions(), "verdicts": result.verdicts()}
    return {"title": title, "figures": drawn, "table": _table(result.table() if table is None else table, rows), **said}


def _drawn(result: Result[Any], network: Network, positions: Array | None) -> dict[str, Any]:
    figures = {}
    for caption, figure in result.figures().items():
        if not isinstance(figure, Scene):
            figures[caption] = figure
        elif positions is not None:
            figures[caption] = scene_figure(network, positions, figure)
    return figures


def _json(figure: Any) -> str:
    """Plotly writes < and > as escapes, so the text is safe inside a script element."""
    drawn = figure.to_dict()
    drawn["layout"]["template"] = template()
    return plotly.io.to_json(drawn, validate=False)


def _table(table: pd.DataFrame | None, rows: int) -> dict[str, Any] | None:
    if table is None or table.empty:
        return None
    whole = base64.b64encode(to_csv(table).encode("utf-8-sig")).decode() if len(table) <= ROWS_ATTACHED else None
    head = table.head(rows).to_html(index=False, border=0, na_rep="", float_format=lambda value: f"{value:.5g}")
    return {"head": head, "shown": min(rows, len(table)), "rows": len(table), "csv": whole}


def _data_sentences(dataset: Dataset) -> str:
    manifest = dataset.manifest
    kind = f"{'simulated, ' * manifest.simulated}{'directed' if manifest.directed else 'undirected'}"
    sentences = [
        f"The network ({kind}, {'weighted' if manifest.weighted else 'unweighted'}) has {manifest.nodes:,} nodes and "
        f"{manifest.edges:,} {'arcs' if manifest.directed else 'edges'}, and was analysed with Walkscope."
    ]
    if manifest.report:
        reading = Report(**manifest.report)
        sentences += filter(None, [reading.method, *reading.changes()])
    if options := {name: value for name, value in manifest.options.items() if name != MADE_FROM}:
        sentences.append(f"It was {'read' if manifest.files else 'made'} with {options_text(options)}.")
    return " ".join(sentences)
