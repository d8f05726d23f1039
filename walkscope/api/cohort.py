"""Cohort: the specimens of an experiment, and the tests between their groups."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Engine, Result, Value
from walkscope.api.base import warn, warn_of_cautions
from walkscope.api.graph import GraphObject
from walkscope.api.keywords import with_reading_keywords
from walkscope.cohorts import exporting
from walkscope.cohorts.analyses.connections import EDGE_RELABELLINGS, THRESHOLD, DifferingEdges, DifferingNodes
from walkscope.cohorts.analyses.differences import GroupDifferences
from walkscope.cohorts.analyses.measures import SpecimenMeasures
from walkscope.cohorts.glossary import WalkName
from walkscope.cohorts.in_memory import Labels, of_networks, read_into_memory
from walkscope.cohorts.shared_nodes import NodeMeasure, mean_network
from walkscope.cohorts.statistics import RELABELLINGS
from walkscope.cohorts.storage import memory_cohort, specimens_of
from walkscope.readers.options import ReadOptions
from walkscope.store.access import WHOLE_STORE
from walkscope.store.dataset import Dataset
from walkscope.store.memory import MemoryStore
from walkscope.walk.units import OWN
from walkscope.walk.walker import Walker

Source: TypeAlias = Path | str | Sequence[Path | str] | np.ndarray


class Cohort:
    """Several specimens in groups, such as treated and control. In every test the specimen is the unit.

    Parameters
    ----------
    networks : dict or list of GraphObject
        By the specimens' names, or in order. `read` makes a cohort from files.
    groups : list or dict, optional
        Each specimen's group, in order or by its name.
    pairs : list or dict, optional
        For specimens that belong together, such as one animal before and after, the same label.

    Examples
    --------
    >>> rings = [GraphObject.from_networkx(nx.cycle_graph(size)) for size in (8, 9, 10, 11)]
    >>> Cohort(rings, groups=["young", "young", "old", "old"])
    <Cohort: 2 young, 2 old>
    """

    def __init__(
        self,
        networks: Mapping[str, GraphObject] | Iterable[GraphObject] | Dataset,
        groups: Labels = None,
        pairs: Labels = None,
    ) -> None:
        if not isinstance(networks, Dataset):
            named = (
                networks if isinstance(networks, Mapping) else {f"specimen {n}": g for n, g in enumerate(networks, 1)}
            )
            specimens = of_networks({str(name): each.network for name, each in named.items()}, groups, pairs)
            networks = memory_cohort(specimens, "cohort")
        store = MemoryStore()
        self._dataset, self._engine, self._specimens = store.hold(networks), Engine(store), specimens_of(networks)
        for remark in self._specimens.remarks():
            warn(remark)

    @classmethod
    @with_reading_keywords
    def read(
        cls,
        source: Source,
        groups: Labels = None,
        *,
        pairs: Labels = None,
        nodes: Path | str | None = None,
        **reading: Any,
    ) -> Self:
        """Read every specimen in one way. One that cannot be read is named in a warning, and left out.

        Parameters
        ----------
        source : path, list of paths, or 3D array
            A sample sheet with the columns file and group, and any others; a folder, a zip or a list of networks; or
            a matrix for each specimen in one array, also in a .mat or .npy file.
        groups : list, dict or path, optional
            Each specimen's group, in order or by its name, or a table of them. By default they come from the sheet,
            or are guessed from the files' names.
        pairs : list or dict, optional
            For specimens that belong together, such as one animal before and after, the same label.
        nodes : path, optional
            A node table that serves all specimens.

        Examples
        --------
        >>> for name in "abcd":
        ...     _ = Path(f"{name}.csv").write_text("source,target\\nx,y\\ny,z\\n")
        >>> _ = Path("samples.csv").write_text("file,group\\na.csv,sham\\nb.csv,sham\\nc.csv,stroke\\nd.csv,stroke\\n")
        >>> Cohort.read("samples.csv")
        <Cohort: 2 sham, 2 stroke>
        """
        specimens = read_into_memory(source, groups, pairs, nodes, ReadOptions(**reading))
        if guess := specimens.guess():
            warn(guess)
        return cls(memory_cohort(specimens, Path(source).stem if isinstance(source, Path | str) else "cohort"))

    @classmethod
    def open(cls, name: str) -> Self:
        """Open a stored cohort. Its stored results are reused, and nothing is written.

        Parameters
        ----------
        name : str
            Its name or id, as `walkscope list` shows them.

        Examples
        --------
        >>> Cohort.open("no such cohort")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        walkscope.errors.NotFoundError: There is no dataset “no such cohort” here...
        """
        return cls(WHOLE_STORE.open(name))

    @property
    def specimens(self) -> pd.DataFrame:
        """A row for each specimen: its file, group and pair, its size, and any remark on how it was read.

        Examples
        --------
        >>> int(brains.specimens.loc["specimen 1", "nodes"])
        12
        """
        return self._specimens.table().set_index("specimen")

    def measures(
        self,
        walk: WalkName = "steps",
        *,
        speed: float | None = None,
        diffusivity: float | None = None,
        by: str | None = None,
    ) -> pd.DataFrame:
        """A row for each specimen, with its group and every measure that its network allows.

        Parameters
        ----------
        walk : {"steps", "crawl", "diffusion"}
            The model for τ, mixing, heterogeneity and mean search time.
        speed, diffusivity : float, optional
            Of a crawl or of diffusion, in the specimens' own units, as in `GraphObject.walk`.
        by : str, optional
            A node column. Each of its regions then has a row of its own.

        Examples
        --------
        >>> brains.measures().groupby("group")["mean_weight"].mean().round(2).to_dict()
        {'control': 0.5, 'patient': 0.48}
        """
        measures = SpecimenMeasures(walker=_walker(walk, speed, diffusivity), driving=None, by=by)
        return self._table(measures).set_index(["specimen", "region"] if by else "specimen")

    def compare(
        self,
        *groups: object,
        paired: bool | None = None,
        walk: WalkName = "steps",
        speed: float | None = None,
        diffusivity: float | None = None,
        by: str | None = None,
        measures: Sequence[str] = (),
        relabellings: int = RELABELLINGS,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Test every measure between groups, by relabelling the specimens.

        Parameters
        ----------
        *groups : str
            Two, for the first minus the second, or more. By default all, with the controls last.
        paired : bool, optional
            By default, whether pairs were given.
        walk, speed, diffusivity, by
            As in `measures`.
        measures : list of str, optional
            Test only these, such as ["flow", "transit_time"]. Choose them before seeing any result.
        relabellings : int
            How many to sample where there are over 200,000. With fewer, all are tried and p is exact.
        seed : int

        Returns
        -------
        DataFrame
            By measure: `difference` of the means, with `low` and `high`, its 95% t interval; `effect`, Hedges' g; `p`,
            twice the smaller tail; `q`, over all the rows; and `follows`, "size" or "density" where that alone could
            explain it. Several groups have no difference, η² as the effect, and the p of F.

        References
        ----------
        Benjamini and Hochberg (1995), Journal of the Royal Statistical Society B 57: 289–300.

        Examples
        --------
        >>> brains.compare("patient", "control").loc["mean_weight", ["difference", "p"]].astype(float).round(3).tolist()
        [-0.017, 0.004]
        """
        own: dict[str, Any] = {"walker": _walker(walk, speed, diffusivity), "by": by, "relabellings": relabellings}
        own |= {"driving": None, "only": (measures,) if isinstance(measures, str) else tuple(measures)}
        table = self._table(GroupDifferences(groups=tuple(map(str, groups)), paired=paired, seed=seed, **own))
        return table.set_index(["measure", "region"] if by else "measure")

    def differing_edges(
        self,
        above: object,
        below: object,
        threshold: float = THRESHOLD,
        *,
        paired: bool | None = None,
        relabellings: int = EDGE_RELABELLINGS,
        seed: int = 0,
    ) -> pd.DataFrame:
        """The network-based statistic: connected sets of edges that are stronger in one group than in another.

        It needs the same nodes in every specimen, and takes the signed weights before any threshold.

        Parameters
        ----------
        above, below : str
            The two groups.
        threshold : float
            On Student's t, or the paired t, of each edge. Choose it before seeing the result.
        paired : bool, optional
            By default, whether pairs were given.
        relabellings : int
            How many to sample. Where there are no more than these, all are tried and p is exact.
        seed : int

        Returns
        -------
        DataFrame
            A row for each edge above the threshold: `source`, `target`, `t`, its `component` (1 is the largest), and
            that component's one-sided, family-wise `p`. The p holds for the set, and not for any one of its edges.

        References
        ----------
        Zalesky, Fornito and Bullmore (2010), NeuroImage 53: 1197–1207.

        Examples
        --------
        >>> edges = brains.differing_edges("control", "patient", threshold=5)
        >>> sorted(edges.loc[edges["p"] < 0.05, "target"])
        ['1', '2', '3', '4']
        """
        own: dict[str, Any] = {"threshold": threshold, "relabellings": relabellings}
        return self._table(DifferingEdges(groups=(str(above), str(below)), paired=paired, seed=seed, **own))

    def differing_nodes(
        self, *groups: object, measure: NodeMeasure = "strength", paired: bool | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """Test one measure of each node between groups, with the columns of `compare` and q over the nodes.

        Parameters
        ----------
        *groups : str
            As in `compare`.
        measure : {"strength", "degree", "clustering", "betweenness", "closeness", "search_time"}
        paired : bool, optional
            By default, whether pairs were given.
        seed : int

        Examples
        --------
        >>> brains.differing_nodes("patient", "control")["difference"].idxmin()
        '0'
        """
        tests = DifferingNodes(groups=tuple(map(str, groups)), measure=measure, paired=paired, seed=seed)
        return self._table(tests).set_index("name")

    def mean_network(self, group: object, *, density: float | None = None) -> GraphObject:
        """A group's network of mean weights, in which an absent edge counts as 0. It needs shared nodes.

        Parameters
        ----------
        group : str
        density : float, optional
            Keep the strongest edges up to this share of all pairs, so that groups have equal density.

        Examples
        --------
        >>> brains.mean_network("control", density=0.5)
        <GraphObject: 12 nodes, 33 edges>
        """
        return GraphObject(mean_network(self._specimens, str(group), density))

    def export(self, folder: Path | str, *groups: object) -> None:
        """Write the tables as CSV, the figures as SVG, and report.html, as `walkscope cohort` does.

        Parameters
        ----------
        folder : path
        *groups : str
            As in `compare`.

        Examples
        --------
        >>> brains.export("results")
        >>> len(pd.read_csv("results/specimens.csv"))
        12
        """
        analyses = exporting.experiment(self._engine, self._dataset, GroupDifferences(groups=tuple(map(str, groups))))
        exporting.write_experiment(self._engine, self._dataset, list(map(self.result, analyses)), Path(folder))

    def result(self, analysis: Analysis[Value]) -> Result[Value]:
        """The result of any analysis of cohorts, with its `verdicts()`, `figures()` and `methods()`.

        Parameters
        ----------
        analysis : Analysis
            One from ``walkscope.cohorts.analyses``.

        Examples
        --------
        >>> from walkscope.cohorts.analyses.connections import DifferingEdges
        >>> brains.result(DifferingEdges(groups=("control", "patient"), threshold=5)).verdicts()[0].answer
        True
        """
        warn_of_cautions(result := self._engine.result(analysis.on(self._dataset)))
        return result

    def __len__(self) -> int:
        return len(self._specimens.usable)

    def __repr__(self) -> str:
        sizes = pd.Series([each.group or "without a group" for each in self._specimens.usable]).value_counts(sort=False)
        return f"<Cohort: {', '.join(f'{size} {group}' for group, size in sizes.items())}>"

    def _table(self, analysis: Analysis[Any]) -> pd.DataFrame:
        return pd.DataFrame(self.result(analysis).table(), copy=True)


def _walker(walk: WalkName, speed: float | None, diffusivity: float | None) -> Walker:
    return Walker(model=walk, speed=speed, diffusivity=diffusivity, unit=OWN)
