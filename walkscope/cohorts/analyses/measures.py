"""Each specimen's measures."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Caution, Context, Seed
from walkscope.cohorts.analyses.common import CohortResult
from walkscope.cohorts.glossary import DISTRIBUTIONS, MEASURES, unit_of
from walkscope.cohorts.measuring import TOP_DENSITY, Measured, Method, measure_all, method_for
from walkscope.cohorts.storage import specimens_of
from walkscope.cohorts.tubes import END_SHARE
from walkscope.errors import InputError
from walkscope.network import Network, numbered_names
from walkscope.walk.analyses.spectrum import SONG
from walkscope.walk.walker import Walker
from walkscope.wording import counted, in_prose, listed, options_text

QUICK_SPECIMENS, QUICK_EDGES = 8, 3_000
MOST_FAILURES_TOLD = 3


class SpecimenMeasures(Analysis[Measured]):
    name = "specimen-measures"
    title = "Measuring the specimens"

    walker: Walker = Walker()
    by: str | None = None
    """A node column whose regions are measured apart."""
    seed: Seed = 0

    def resolved(self, context: Context) -> Self:
        if self.walker.direction or self.walker.turning:
            raise InputError("Specimens are measured by a walk that ignores direction, and has no turning bias.")
        blank = Network(numbered_names(0), np.empty((0, 2)), unit=specimens_of(context.dataset).unit or None)
        return self.model_copy(update={"walker": self.walker.settled(blank)})

    def is_quick(self, context: Context) -> bool:
        outlines = specimens_of(context.dataset).outlines.values()
        return not self.by and len(outlines) <= QUICK_SPECIMENS and sum(each.edges for each in outlines) <= QUICK_EDGES

    def run(self, context: Context) -> Measured:
        specimens = specimens_of(context.dataset)
        method = method_for(specimens, self.walker.model, self.walker.rate, self.seed)
        return measure_all(specimens, method, self.by, context.progress)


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

    @cached_property
    def _method(self) -> Method:
        return self.value.method

    def unit(self, name: str) -> str:
        method = self._method
        return unit_of((MEASURES | DISTRIBUTIONS)[name], method.unit, self.analysis.walker, method.dimensions)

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
        method, names = self.value.method, self.names
        sentences = self._reading_sentences()
        if self.analysis.by:
            sentences.append(f"Each region of the node column “{self.analysis.by}” was measured apart.")
        if method.is_dense:
            sentences.append(
                "As nearly all pairs of nodes were linked, pieces, loops, clustering, modularity, motifs and local "
                f"communities were taken on each specimen's strongest {TOP_DENSITY:.0%} of pairs."
            )
        if "modularity" in names:
            sentences.append(f"Modularity is that of Leiden communities (seed {method.seed}).")
        if "length_density" in names:
            space = "area" if method.dimensions == 2 else "volume"
            sentences.append(f"Densities are over the {space} of the nodes' convex hull.")
        if "flow" in names:
            sentences.append(
                f"Poiseuille flow was solved between the {END_SHARE:.0%} of nodes at either end of the largest piece, "
                "at a pressure difference and a viscosity of 1."
            )
        sentences.append(
            f"Relaxation time, mean search time, and the Cheeger mixing and heterogeneity (n · SD of entry) of "
            f"{method.k} diffusion communities are those of a random walk ({self.analysis.walker.summary()}) on the "
            "largest piece."
        )
        return " ".join(sentences)

    def _reading_sentences(self) -> list[str]:
        usable, chosen = self.specimens.usable, self.specimens.options.chosen()
        sizes = Counter(each.group for each in usable)
        groups = in_prose([f"{sizes[name]} {name}" for name in self.colour_order], 20)
        subject = counted(len(usable), "simulated specimen" if self.dataset.manifest.simulated else "specimen")
        sentences = [f"The networks of {subject}{f' ({groups})' if groups else ''} were analysed with Walkscope."]
        if chosen:
            sentences.append(f"All were read with {options_text(chosen)}.")
        if self._negative_share and chosen.get("negative") != "absolute":
            sentences.append("Edges of negative weight were left out of the measures.")
        return sentences
