"""Where specimens share their nodes: the edges and the nodes in which the groups differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from pydantic import PositiveFloat

from walkscope.analysis import Caution, Context, Figures, Value
from walkscope.arrays import Array
from walkscope.cohorts import figures
from walkscope.cohorts.analyses.common import (
    BENJAMINI,
    BetweenGroups,
    CohortResult,
    Relabellings,
    design_cautions,
    relabelled,
)
from walkscope.cohorts.analyses.differences import measures_verdict
from walkscope.cohorts.design import MOST_RELABELLINGS, Design
from walkscope.cohorts.measuring import TOP_DENSITY
from walkscope.cohorts.network_statistic import EdgeSets, network_statistic
from walkscope.cohorts.shared_nodes import (
    NODE_MEASURES,
    NodeMeasure,
    edge_values,
    node_values,
    shared_nodes,
    why_not_shared,
)
from walkscope.cohorts.sheet import Specimen
from walkscope.cohorts.statistics import RELABELLINGS, compare_columns, is_exact
from walkscope.cohorts.storage import specimens_of
from walkscope.errors import InputError
from walkscope.figures.palette import GREY
from walkscope.figures.scene import Links, Marks, Scene, Values
from walkscope.monte_carlo import LEVEL
from walkscope.network import Network
from walkscope.parallel import spread
from walkscope.verdict import Verdict
from walkscope.wording import counted

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

ZALESKY = (
    "Zalesky A, Fornito A, Bullmore ET (2010). Network-based statistic: identifying differences in brain networks. "
    "NeuroImage 53: 1197–1207."
)
THRESHOLD = 3.1
"""On t. In a large cohort, one edge in a thousand passes it by chance."""
EDGE_RELABELLINGS = 4_999
QUICK_SPECIMENS, QUICK_EDGE_VALUES, QUICK_RELABELLINGS = 60, 200_000, 10_000
RELABELLINGS_PER_NODE = 200
"""So that one node which differs alone can pass the correction."""
MOST_SETS_DRAWN, MOST_NODES_MARKED = 3, 30


class _OnSharedNodes(BetweenGroups[Value]):
    def compared(self, context: Context) -> tuple[list[Specimen], Design]:
        """The specimens that take part, and the design among just those."""
        design, usable = self.design(context), specimens_of(context.dataset).usable
        return [usable[row] for row in design.rows], replace(design, rows=np.arange(len(design.rows)))

    def resolved(self, context: Context) -> Self:
        if reason := why_not_shared(specimens_of(context.dataset), self.compared(context)[0]):
            raise InputError(reason)
        return super().resolved(context)

    def is_quick(self, context: Context) -> bool:
        outlines = specimens_of(context.dataset).outlines.values()
        return len(outlines) <= QUICK_SPECIMENS and sum(each.edges_read for each in outlines) <= QUICK_EDGE_VALUES


@dataclass(frozen=True, eq=False)
class FoundEdges:
    names: Array
    labels: Array
    sets: EdgeSets
    means: Array
    """(2, edges): in each of the groups."""


class DifferingEdges(_OnSharedNodes[FoundEdges]):
    name = "differing-edges"
    title = "Edges that differ"

    threshold: PositiveFloat = THRESHOLD
    relabellings: Relabellings = EDGE_RELABELLINGS

    def is_quick(self, context: Context) -> bool:
        return self.relabellings <= QUICK_RELABELLINGS and super().is_quick(context)

    def run(self, context: Context) -> FoundEdges:
        specimens, (rows, design) = specimens_of(context.dataset), self.compared(context)
        edges = edge_values(specimens, rows, nodes := shared_nodes(specimens, rows))
        chance = {"relabellings": self.relabellings, "seed": self.seed}
        sets = network_statistic(edges.values, edges.ends, design, self.threshold, **chance, progress=context.progress)
        values = edges.values[:, sets.columns]
        means = np.array([values[design.labels == label].mean(axis=0) for label in (0, 1)])
        return FoundEdges(nodes.names, nodes.display_names, sets, means)


class SharedResult(CohortResult[Value]):
    @cached_property
    def design(self) -> Design:
        assert isinstance(self.analysis, BetweenGroups)
        return self.analysis.design(self.context)

    def cautions(self) -> list[Caution]:
        return [*map(Caution, self.specimens.remarks()), *design_cautions(self.specimens, self.design)]

    def scene(self, picture: Network) -> Scene:
        """The result on the network that stands for the cohort."""
        raise NotImplementedError


class DifferingEdgesResult(SharedResult[FoundEdges]):
    analysis: DifferingEdges
    table_name = "differing-edges"
    cites = (ZALESKY,)

    def table(self) -> pd.DataFrame:
        found, sets = self.value, self.value.sets
        source, target = found.names[sets.ends.T]
        table = pd.DataFrame({"source": source, "target": target, "t": sets.t})
        table = table.assign(component=sets.sets + 1, p=sets.p[sets.sets])
        if not np.array_equal(found.labels, found.names):
            table["source label"], table["target label"] = found.labels[sets.ends.T]
        return table.assign(
            **{f"mean {name}": means for name, means in zip(self.design.names, found.means, strict=True)}
        )

    def cautions(self) -> list[Caution]:
        """This test has one tail, so the limit on p that the measures' two-sided tests have is not its own."""
        found = [each for each in super().cautions() if each.text != self.design.too_small()]
        (verdict,) = self.verdicts()
        if verdict.answer and self.value.sets.p[0] > LEVEL / 2:
            text = f"This p is one-sided. Unless you predicted the direction, it would have to be below {LEVEL / 2}."
            found.append(Caution(text))
        return [*found, Caution(verdict.sentence)] if verdict.answer is None else found

    def verdicts(self) -> list[Verdict]:
        return [edges_verdict(self.value.sets, self.design, self.analysis.threshold, self._null)]

    def scene(self, picture: Network) -> Scene:
        sets = self.value.sets
        ends = picture.index_of(self.value.names)[sets.ends]
        drawn = np.flatnonzero(sets.p <= LEVEL)[:MOST_SETS_DRAWN]
        links = [Links(ends[sets.sets == each], f"Set {each + 1}, p = {sets.p[each]:.2g}") for each in drawn]
        if len(rest := ends[~np.isin(sets.sets, drawn)]):
            links.append(
                Links(rest, "Smaller sets" if (sets.p <= LEVEL).sum() > len(drawn) else "Sets within chance", GREY)
            )
        counts = np.bincount(ends.ravel(), minlength=picture.n_nodes).astype(np.float64)
        title = f"Edges stronger in {self.design.names[0]} (t > {self.analysis.threshold:g})"
        colouring = Values(np.where(counts > 0, counts, np.nan), title, missing="None")
        return Scene(colouring, counts > 0 if counts.any() else None, links=links, show_edges=False)

    def chance(self) -> "Figure":
        return figures.chance_sets(self.value.sets.largest, int(self.value.sets.largest[0]))

    def figures(self) -> Figures:
        caption = "The largest connected set, among those of relabelled groups."
        return {caption: self.chance()} if len(self.value.sets.ends) else {}

    def methods(self) -> str:
        (first, second), design = self.design.names, self.design
        return (
            f"Edges that are stronger in {first} than in {second} ({design.described}) were sought with the "
            "network-based statistic, on the signed weights before any threshold. Edges with a "
            f"{'paired' if design.paired else 'Student'} t above {self.analysis.threshold:g} form connected sets. A "
            f"set's one-sided, family-wise p is the share of {self._null} whose largest set has as many edges."
        )

    @property
    def _null(self) -> str:
        sampled, seed = self.analysis.relabellings, self.analysis.seed
        return relabelled(self.design, exact=self.value.sets.exact, sampled=sampled, seed=seed)


def edges_verdict(sets: EdgeSets, design: Design, threshold: float, null: str) -> Verdict:
    """The claim is of the set as a whole, and never of one of its edges."""
    stronger = "stronger in {} than in {}".format(*design.names)
    question = f"Is a connected set of edges {stronger}?"
    if len(sets.largest) < 1 / LEVEL:
        sentence = (
            f"Whether edges are {stronger} cannot be judged: {null} allow no p below {1 / len(sets.largest):.2g}."
        )
        return Verdict(question, None, None, null, None, sentence)
    if not len(sets.ends):
        return Verdict(question, False, 0, null, 1, f"No edge is {stronger}: none has a t above {threshold:g}.")
    size, p = int(sets.sizes[0]), float(sets.p[0])
    found = f"{counted(size, 'edge')} on {len(np.unique(sets.ends[sets.sets == 0]))} nodes"
    error = "" if sets.exact else f" ± {np.sqrt(p * (1 - p) / len(sets.largest)):.1g}"
    test = f"t > {threshold:g}, p = {p:.2g}{error} against {null}"
    sentence = f"A connected set of {found} is {stronger}: {test}."
    if p > LEVEL:
        sentence = f"No connected set of edges is {stronger} beyond chance: the largest has {found} ({test})."
    return Verdict(question, p <= LEVEL, size, null, p, sentence)


class DifferingNodes(_OnSharedNodes[pd.DataFrame]):
    name = "differing-nodes"
    title = "Nodes that differ"

    measure: NodeMeasure = "strength"

    def is_quick(self, context: Context) -> bool:
        return self.measure in ("strength", "degree", "clustering") and super().is_quick(context)

    def run(self, context: Context) -> pd.DataFrame:
        specimens, (rows, design) = specimens_of(context.dataset), self.compared(context)
        nodes, sources = shared_nodes(specimens, rows), [each.source for each in rows]
        values = pd.DataFrame(
            np.array(list(spread(partial(node_values, specimens, nodes, self.measure), sources, context.progress)))
        )
        tests = compare_columns(values, design, relabellings=_sampled_for(nodes.n_nodes), seed=self.seed)
        named = {"name": nodes.names} | ({} if nodes.labels is None else {"label": nodes.labels})
        return pd.DataFrame(named).join(tests)


def _sampled_for(nodes: int) -> int:
    return int(np.clip(RELABELLINGS_PER_NODE * nodes, RELABELLINGS, MOST_RELABELLINGS))


class DifferingNodesResult(SharedResult[pd.DataFrame]):
    analysis: DifferingNodes
    table_name = "differing-nodes"
    cites = (BENJAMINI,)

    def table(self) -> pd.DataFrame:
        return self.value.sort_values("p", kind="stable")

    def verdicts(self) -> list[Verdict]:
        table = self.table()
        names: Sequence[str] = table["label" if "label" in table else "name"].tolist()
        verdict = measures_verdict(table, self.design, names, self._null)
        subject = NODE_MEASURES[self.analysis.measure]
        return [replace(verdict, question=f"Does any node differ in {subject.lower()}?")]

    def scene(self, picture: Network) -> Scene:
        table, names = self.table(), self.design.names
        nodes, effects = picture.index_of(table["name"]), np.full(picture.n_nodes, np.nan)
        effects[nodes] = table["effect"].clip(-figures.LARGEST_EFFECT_DRAWN, figures.LARGEST_EFFECT_DRAWN)
        title = f"g, {names[0]} − {names[1]}" if len(names) == 2 else "η²"
        found = nodes[table["q"] <= LEVEL]
        most = f", the first {MOST_NODES_MARKED}" if len(found) > MOST_NODES_MARKED else ""
        marks = [Marks(found[:MOST_NODES_MARKED], f"q ≤ {LEVEL}{most}")] if len(found) else []
        return Scene(Values(effects, title, diverging=len(names) == 2), marks=marks)

    def methods(self) -> str:
        measure = self.analysis.measure
        is_cut = self.specimens.is_dense and measure not in ("strength", "search_time")
        cut = f", on each specimen's strongest {TOP_DENSITY:.0%} of pairs," if is_cut else ""
        return (
            f"The {NODE_MEASURES[measure].lower()} of each node{cut} was compared between the groups over "
            f"{self._null}, with q-values over the {self.value['p'].notna().sum():,} nodes (Benjamini and Hochberg)."
        )

    @property
    def _null(self) -> str:
        sampled = _sampled_for(len(self.value))
        return relabelled(self.design, exact=is_exact(self.design), sampled=sampled, seed=self.analysis.seed)
