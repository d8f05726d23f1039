"""From a list of hits to candidates and terms."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from walkscope.analysis import Result
from walkscope.api.base import Base
from walkscope.hits.analyses.choosing import ROLE, OfHits
from walkscope.hits.analyses.enrichment import ListEnrichment
from walkscope.hits.analyses.propagation import Propagation, PropagationResult, ScoreSources
from walkscope.hits.spreading import DEFAULT_RESTART
from walkscope.hits.tables import Change
from walkscope.store.memory import MemoryDataset
from walkscope.walk.walker import Direction

Seeds: TypeAlias = Iterable[object] | Mapping[Any, float] | pd.Series | pd.DataFrame | Path | str
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".xlsx", ".gz", ".zip")


class Hits(Base):
    def propagate(
        self,
        seeds: Seeds,
        restart: float = DEFAULT_RESTART,
        *,
        heat: float | None = None,
        direction: Direction = "along",
        balanced: bool = False,
        cut: str | None = None,
        weight: str | None = None,
        change: Change = "both",
        measured: bool = True,
        background: Iterable[object] | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Score every node by a walk from the hits, and test it against random lists of the same degrees.

        The scores solve p = αs + (1 − α) Tᵀp, the personalised PageRank of the hits' weights s. Rank by the score, and
        let q say which of the best are more than hubs. A hit is tested on what it gets from the other hits.

        Parameters
        ----------
        seeds : names, {name: weight}, or a table of results
            A table is a path or a data frame, as DESeq2, edgeR or limma write it. Names that are not found are listed
            in a warning.
        restart : float
            α, the chance at each step that a walker goes back to the hits.
        heat : float, optional
            Use heat diffusion for this time t, exp(−t(I − Tᵀ))s, in place of the walk with restart.
        direction : {"along", "against", "ignore"}
            How walkers take the arrows of a directed network.
        balanced : bool
            Multiply each hit's weight by √strength, and divide each score by the fourth root of its node's strength.
        cut : str, optional
            The table's rows that are hits, such as "padj < 0.01 and |log2FoldChange| > 1". By default, those whose
            corrected p-value is below 0.05.
        weight : str, optional
            The table's column whose sizes weight the hits. A column of p-values gives −log₁₀ p.
        change : {"both", "up", "down"}
            Which of the table's hits to take, by the sign of their log fold change.
        measured : bool
            Whether random lists are drawn from the table's rows only, and not from the whole network.
        background : names, optional
            For hits given by name, the nodes that were measured.
        seed : int

        Returns
        -------
        data frame
            By name and by falling score: score, z, p and q, and then a table's own columns.

        References
        ----------
        Cowen et al. (2017), Nature Reviews Genetics 18: 551–562. Besag and Clifford (1991), Biometrika 78: 301–304.

        Examples
        --------
        >>> ranked = karate.propagate(["4", "5", "6"])
        >>> ranked.drop(["4", "5", "6"])["score"].head(3).round(3).to_dict()
        {'0': 0.115, '10': 0.067, '16': 0.06}
        """
        table = {"cut": cut, "weight": weight, "change": change, "measured": measured, "background": background}
        walk = {"restart": restart, "heat": heat, "direction": direction, "balanced": balanced, "seed": seed}
        result = self._of_hits(Propagation, seeds, **table, **walk)
        assert isinstance(result, PropagationResult)
        measures = result.measures()
        return measures.set_axis(pd.Index(self.network.names[measures.index], name="name"))

    def score_sources(
        self,
        node: str,
        seeds: Seeds,
        restart: float = DEFAULT_RESTART,
        *,
        heat: float | None = None,
        direction: Direction = "along",
        balanced: bool = False,
        cut: str | None = None,
        weight: str | None = None,
        change: Change = "both",
    ) -> pd.DataFrame:
        """Which hits a node's score comes from, and the likeliest path from each.

        Parameters
        ----------
        node : str
        seeds, restart, heat, direction, balanced, cut, weight, change
            As in `propagate`.

        Returns
        -------
        data frame
            By hit, the most giving first: its share of the score, and the path.

        Examples
        --------
        >>> karate.score_sources("16", ["4", "33"])["path"].iloc[0]
        '4 → 6 → 16'
        """
        walk = {"restart": restart, "heat": heat, "direction": direction, "balanced": balanced}
        table = self._of_hits(
            ScoreSources, seeds, node=str(node), cut=cut, weight=weight, change=change, **walk
        ).table()
        assert table is not None
        return table.set_index("hit")

    def enrich(
        self,
        names: Seeds,
        background: Iterable[object] | None = None,
        *,
        cut: str | None = None,
        change: Change = "both",
        measured: bool = True,
    ) -> pd.DataFrame:
        """The terms that a list has more of than chance would give it, by a one-sided hypergeometric test.

        The terms are those of the network's annotations: see ``annotations`` in `read`.

        Parameters
        ----------
        names : names, or a table of results
        background : names, optional
            The nodes that were measured. By default, a table's rows, or else the whole network. Only those that have a
            term count.
        cut, change, measured
            For a table, as in `propagate`.

        Returns
        -------
        data frame
            A row for each term of the list, by rising p: its counts, fold, p, Benjamini-Hochberg q, and genes.

        Examples
        --------
        >>> _ = Path("edges.csv").write_text("source,target\\na,b\\nb,c\\nc,d\\n")
        >>> _ = Path("sets.gmt").write_text("REPAIR\\tna\\ta\\tb\\nGROWTH\\tna\\tb\\tc\\td\\n")
        >>> terms = GraphObject.read("edges.csv", annotations=["sets.gmt"]).enrich(["a", "b"])
        >>> print(*terms.loc[0, ["term", "fold", "genes"]])
        REPAIR 2.0 a, b
        """
        table = self._of_hits(
            ListEnrichment, names, background=background, cut=cut, change=change, measured=measured
        ).table()
        assert table is not None
        return table

    def _of_hits(self, kind: type[OfHits[Any]], seeds: Seeds, **parameters: Any) -> Result[Any]:
        for names in ("background", "other"):
            if (given := parameters.pop(names, None)) is not None:
                parameters[names] = self._names_in(given)
        if isinstance(seeds, pd.DataFrame):
            with tempfile.TemporaryDirectory() as folder:
                seeds.to_csv(path := Path(folder) / "table.csv", index=not isinstance(seeds.index, pd.RangeIndex))
                return self._of_hits(kind, path, **parameters)
        if isinstance(seeds, Path) or (isinstance(seeds, str) and seeds.lower().endswith(TABLE_SUFFIXES)):
            table = self._store.hold(MemoryDataset.of(Path(seeds).absolute(), Path(seeds).name, role=ROLE))
            return self.result(self._engine.placed(kind(**parameters), self._dataset, table))
        if isinstance(seeds, Mapping) or (isinstance(seeds, pd.Series) and _holds_weights(seeds)):
            by_name = pd.Series(seeds, dtype=float)
            return self.result(kind(hits=self._names_in(by_name.index), weights=by_name.tolist(), **parameters))
        return self.result(kind(hits=self._names_in(seeds), **parameters))

    def _names_in(self, names: Iterable[object]) -> tuple[str, ...]:
        """One text is read as if it were pasted."""
        return self._finder.look_up(names).names if isinstance(names, str) else tuple(map(str, names))


def _holds_weights(series: pd.Series) -> bool:
    """Whole numbers beside a plain row count are names, such as Entrez ids."""
    return series.dtype.kind in "fb" or (series.dtype.kind in "iu" and series.index.dtype.kind not in "iu")
