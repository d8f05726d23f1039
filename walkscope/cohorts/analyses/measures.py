"""Each specimen's measures."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Caution, Context, Seed
from walkscope.cohorts.analyses.common import CohortResult
from walkscope.cohorts.flows import Driving, flow_sentence
from walkscope.cohorts.glossary import DISTRIBUTIONS, MEASURES, unit_of
from walkscope.cohorts.measuring import TOP_DENSITY, Measured, measure_all, method_for
from walkscope.cohorts.storage import specimens_of
from walkscope.errors import InputError
from walkscope.network import Network, numbered_names
from walkscope.walk.analyses.spectrum import SONG
from walkscope.walk.walker import Walker
from walkscope.wording import counted, in_prose, listed, options_text

QUICK_SPECIMENS, QUICK_EDGES = 8, 3_000
MOST_FAILURES_TOLD = 3
MOVES = {
    "crawl": "At each node a cell picks a segment {choice}, and crosses it at that speed.",
    "diffusion": "A segment conducts Dπr²/ℓ, and a node holds half of the volume of its segments.",
}


class SpecimenMeasures(Analysis[Measured]):
    name = "specimen-measures"
    title = "Measuring the specimens"

    walker: Walker = Walker()
    driving: Driving | None = Driving()
    """Without it, or without a unit of length, the pressure difference and the viscosity are 1."""
    by: str | None = None
    """A node column whose regions are measured apart."""
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        if self.walker.direction or self.walker.turning:
            raise InputError("Specimens are measured by a walk that ignores direction, and has no turning bias.")
        specimens = specimens_of(context.dataset)
        blank = Network(numbered_names(0), np.empty((0, 2)), unit=specimens.unit or None)
        driving = self.driving if specimens.has_flow_in_units else None
        return self.model_copy(update={"walker": self.walker.settled(blank), "driving": driving})

    def is_quick(self, context: Context) -> bool:
        outlines = specimens_of(context.dataset).outlines.values()
        return not self.by and len(outlines) <= QUICK_SPECIMENS and sum(each.edges for each in outlines) <= QUICK_EDGES

    def run(self, context: Context) -> Measured:
        specimens = specimens_of(context.dataset)
        method = method_for(specimens, self.walker.model, self.walker.rate, self.seed, self.by)
        measured = measure_all(specimens, method, self.by, context.progress)
        if self.driving and "flow" in measured.table:
            for name, factor in self.driving.factors(method.unit).items():
                measured.table[name] *= factor
        return measured


class SpecimenMeasuresResult(CohortResult[Measured]):
    analysis: SpecimenMeasures
    table_name = "specimens"
    cites = (SONG,)

    @property
    def names(self) -> list[str]:
        """The measures that these specimens have."""
        return list(self.value.table.columns[2:])

    @cached_property
    def rows(self) -> pd.DataFrame:
        """specimen, group, pair, region and the measures, in the sheet's order. Its index leads into `value`."""
        usable, table = self.specimens.usable, self.value.table
        places = pd.Index([each.source for each in usable]).get_indexer(table["source"])
        sheet = pd.DataFrame(
            [(each.name, each.group, each.pair) for each in usable], columns=["specimen", "group", "pair"]
        )
        rows = sheet.iloc[places].reset_index(drop=True).join(table.drop(columns="source"))
        return rows.iloc[np.argsort(places, kind="stable")]

    def unit(self, name: str) -> str:
        measure, method, analysis = (MEASURES | DISTRIBUTIONS)[name], self.value.method, self.analysis
        return unit_of(measure, method.unit, analysis.walker, method.dimensions, is_driven=bool(analysis.driving))

    def heading(self, name: str) -> str:
        title, unit = (MEASURES | DISTRIBUTIONS)[name].title, self.unit(name)
        return f"{title} ({unit})" if unit else title

    def table(self) -> pd.DataFrame:
        """A row for each specimen, or for each of its regions, with the sheet's own columns."""
        rows = self.rows.reset_index(drop=True)
        by_name = {each.name: each.columns for each in self.specimens.usable}
        own = pd.DataFrame([by_name[name] for name in rows["specimen"]]).fillna("")
        own = own.rename(columns=lambda title: f"{title} (sheet)" if title in rows else title)
        labels = ["specimen", "group", *(name for name in ("pair", "region") if rows[name].any())]
        return pd.concat([rows[labels], own, rows[self.names]], axis="columns")

    def with_units(self, first: Collection[str] = ()) -> pd.DataFrame:
        """The table for a reader, with these measures before the others."""
        table = self.table()
        table = table[sorted(table.columns, key=lambda name: name in self.names and name not in first)]
        return table.rename(columns={name: self.heading(name) for name in self.names})

    def cautions(self) -> list[Caution]:
        specimens = self.specimens
        failed: dict[str, dict[str, None]] = defaultdict(dict)
        names = {each.source: each.name for each in specimens.rows}
        for source, reason in self.value.failures:
            failed[reason][names[source]] = None
        texts = [f"Some measures of {listed(who, 4)} are missing. {reason}" for reason, who in failed.items()]
        if (further := len(texts) - MOST_FAILURES_TOLD) > 0:
            texts[MOST_FAILURES_TOLD:] = [f"Measures are missing for {counted(further, 'more reason')} of that kind."]
        if specimens.options.negative is None and self._negative_share:
            texts.append(
                f"{self._negative_share:.1%} of the edges are negative, and the measures leave them out. "
                "Tests of single edges use the signed values."
            )
        if any(each.directed for each in specimens.readable.values()):
            texts.append("Only the motifs, the edges and the density heed the direction of the edges.")
        return list(map(Caution, [*specimens.remarks(), *texts]))

    @property
    def _negative_share(self) -> float:
        outlines = self.specimens.readable.values()
        return sum(each.negative for each in outlines) / sum(each.edges_read for each in outlines)

    def methods(self) -> str:
        return self.methods_of(self.names)

    def methods_of(self, names: Collection[str]) -> str:
        """How the specimens were read, and how these measures were taken."""
        method, sentences = self.value.method, self._reading_sentences()
        if self.analysis.by:
            sentences.append(f"Each region of the node column “{self.analysis.by}” was measured apart.")
        if method.is_dense:
            sentences.append(
                "As nearly all pairs of nodes were linked, pieces, loops, clustering, modularity, motifs and local "
                f"communities were taken on each specimen's strongest {TOP_DENSITY:.0%} of pairs."
            )
        if "modularity" in names:
            sentences.append(f"Modularity is that of Leiden communities (seed {method.seed}).")
        if any(MEASURES[name].per_space for name in names):
            space = "area" if method.dimensions == 2 else "volume"
            sentences.append(f"Densities are over the {space} of the nodes' convex hull.")
        if any(MEASURES[name].scaled_by for name in names):
            sentences.append(flow_sentence(method.at_border, self.analysis.driving))
        return " ".join([*sentences, *self._walk_sentences(names)])

    def _walk_sentences(self, names: Collection[str]) -> list[str]:
        walker, communities = self.analysis.walker, f"of {self.value.method.k} diffusion communities"
        defined = {
            "relaxation_time": "the relaxation time τ (the time constant of its slowest mode)",
            "search_time": "the mean search time (the global mean first-passage time, averaged over the nodes)",
            "mixing": f"the Cheeger mixing {communities}",
            "heterogeneity": f"the heterogeneity (n · SD of entry) {communities}",
        }
        if not (taken := [text for name, text in defined.items() if name in names]):
            return []
        found = f"A random walk ({walker.summary()}) on the largest piece gave {in_prose(taken)}."
        choice = "in proportion to its weight" if "mean_weight" in self.names else "at random"
        return [found, MOVES[walker.model].format(choice=choice)] if walker.is_timed else [found]

    def _reading_sentences(self) -> list[str]:
        usable, chosen = self.specimens.usable, self.specimens.options.chosen()
        sizes = Counter(each.group for each in usable)
        groups = in_prose([f"{sizes[name]} {name}" for name in self.colour_order], 20)
        subject = counted(len(usable), "simulated specimen" if self.dataset.manifest.simulated else "specimen")
        sentences = [f"The networks of {subject}{f' ({groups})' if groups else ''} were analysed with Walkscope."]
        derived = " ".join(outline.method for outline in self.specimens.readable.values())
        sentences += dict.fromkeys(filter(None, re.split(r"(?<=\.) ", derived.strip())))
        if chosen:
            sentences.append(f"All were read with {options_text(chosen)}.")
        if self._negative_share and chosen.get("negative") != "absolute":
            sentences.append("Edges of negative weight were left out of the measures.")
        return sentences
