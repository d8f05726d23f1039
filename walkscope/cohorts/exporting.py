"""An experiment's results, as tables, figures and one report."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from walkscope.analysis import Analysis, Engine, Result
from walkscope.cohorts.analyses.connections import DifferingEdges, DifferingEdgesResult, DifferingNodes, SharedResult
from walkscope.cohorts.analyses.differences import GroupDifferences, GroupDifferencesResult
from walkscope.cohorts.analyses.measures import SpecimenMeasuresResult
from walkscope.cohorts.picture import picture_of
from walkscope.errors import InputError
from walkscope.layout.analyses import positions_of
from walkscope.store.dataset import Dataset
from walkscope.store.disk import safe_file_name
from walkscope.writers.tables import write_csv

ROWS_IN_REPORT = 60
WHERE = "Where they are. Drag to turn the picture, and point at a node for its name."


def experiment(
    engine: Engine,
    dataset: Dataset,
    tests: GroupDifferences,
    edges: DifferingEdges | None = None,
    nodes: DifferingNodes | None = None,
) -> list[Analysis[Any]]:
    """All that is asked of these groups. Where nodes are shared, edges are tested in both directions."""
    tests = tests.resolved(engine.context(dataset))
    groups, same = tests.groups, {"paired": tests.paired, "seed": tests.seed}
    analyses: list[Analysis[Any]] = [tests.measures, tests]
    with suppress(InputError):
        analyses.append(
            (nodes or DifferingNodes()).model_copy(update=same | {"groups": groups}).resolved(engine.context(dataset))
        )
        for way in (groups[::-1], groups) if len(groups) == 2 else ():
            analyses.append((edges or DifferingEdges()).model_copy(update=same | {"groups": way}))
    return [analysis.on(dataset) for analysis in analyses]


def report_html(engine: Engine, dataset: Dataset, results: list[Result[Any]]) -> str:
    from walkscope.figures.network import scene_figure
    from walkscope.writers.report import rendered, section

    sections = []
    for result in sorted(results, key=lambda result: isinstance(result, SpecimenMeasuresResult)):
        figures, title = result.figures(), result.analysis.title
        if isinstance(result, SharedResult) and len(pd.DataFrame(result.table())):
            picture = picture_of(engine.store, dataset)
            network = picture.network
            positions = positions_of(engine, picture)
            figures = {WHERE: scene_figure(network, positions, result.scene(network))} | figures
        if isinstance(result, DifferingEdgesResult):
            title = f"Edges that are stronger in {result.design.names[0]}"
        table = result.with_units() if isinstance(result, SpecimenMeasuresResult | GroupDifferencesResult) else None
        sections.append(section(title, result, figures, ROWS_IN_REPORT, table))
    told: set[Any] = set()
    for each in sections:  # each test repeats what was said of the reading
        each["cautions"] = [caution for caution in each["cautions"] if caution not in told]
        told.update(each["cautions"])
    is_tested = any(isinstance(result, GroupDifferencesResult) for result in results)  # it says how they were measured
    said = [result.methods() for result in results if not (is_tested and isinstance(result, SpecimenMeasuresResult))]
    return rendered(dataset, results, sections, said)


def default_report(engine: Engine, dataset: Dataset) -> str:
    return report_html(engine, dataset, list(map(engine.result, experiment(engine, dataset, GroupDifferences()))))


def write_experiment(engine: Engine, dataset: Dataset, results: list[Result[Any]], folder: Path) -> None:
    from walkscope.figures.vector import save_chart

    (folder / "figures").mkdir(parents=True, exist_ok=True)
    for result in results:
        name = str(result.table_name)
        if isinstance(result, DifferingEdgesResult):
            name = safe_file_name(f"edges-stronger-in-{result.design.names[0].replace('/', '-')}")
        if (table := result.table()) is not None:
            write_csv(table, folder / f"{name}.csv")
        for stem, figure in _charts(result, name):
            save_chart(figure, folder / "figures" / f"{stem}.svg")
    (folder / "report.html").write_text(report_html(engine, dataset, results), "utf-8")


def _charts(result: Result[Any], name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(result, DifferingEdgesResult):
        yield name, result.chance()
    if isinstance(result, GroupDifferencesResult):
        yield "effects", result.effects()
        yield from ((measure, result.dots(measure)) for measure in result.ranked)
        yield from ((f"{each}-distribution", result.distribution(each)) for each in result.measured.value.quantiles)
