"""Making a GraphObject, and storing one."""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ParamSpec, Self, TypeVar

from pydantic import ValidationError

from walkscope.annotations.analyses import ROLE as ANNOTATIONS
from walkscope.api.base import Base
from walkscope.errors import InputError, explain
from walkscope.generators.nulls import matched_null
from walkscope.motifs.flow import estimate_flow
from walkscope.readers import read
from walkscope.readers.options import ReadOptions
from walkscope.readers.recordings import read_recordings
from walkscope.readers.report import Reading
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE
from walkscope.store.memory import MemoryDataset

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def with_reading_keywords(method: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    """Spell out `**reading` in the signature and the docstring. Its keywords are defined once, in ReadOptions."""
    signature = inspect.signature(method)
    fields = {name: field for name, field in ReadOptions.model_fields.items() if name not in signature.parameters}
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    spelled = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default, annotation=field.annotation)
        for name, field in fields.items()
    ]

    @functools.wraps(method)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Made:
        try:
            return method(*arguments, **keywords)
        except ValidationError as error:
            raise InputError(explain(error)) from None

    described = "".join(f"{name} : optional\n    {field.description}\n" for name, field in fields.items())
    section = f"Other Parameters\n----------------\n{described}\nExamples\n"
    checked.__doc__ = (inspect.getdoc(method) or "").replace("Examples\n", section, 1)
    checked.__signature__ = signature.replace(parameters=[*own, *spelled])  # type: ignore[attr-defined]
    return checked


class Making(Base):
    @classmethod
    @with_reading_keywords
    def read(
        cls,
        path: Path | str,
        nodes: Path | str | None = None,
        directed: bool | None = None,
        *,
        annotations: Sequence[Path | str] = (),
        **reading: Any,
    ) -> Self:
        """Read a network from a file in any format, as `walkscope add` does.

        Parameters
        ----------
        path : path
            An edge table, a matrix or a graph file.
        nodes : path, optional
            A node table of coordinates, display names and attributes.
        directed : bool, optional
            Whether edges point from their first end to their second. By default the file decides.
        annotations : list of paths, optional
            Gene-to-term tables, ontologies and descriptions.

        Examples
        --------
        >>> _ = Path("edges.csv").write_text("source,target,score\\na,b,900\\nb,c,800\\nc,a,150\\n")
        >>> GraphObject.read("edges.csv", min_weight=700)
        <GraphObject: 3 nodes, 2 edges>
        """
        made = cls._of(read.read_network(path, nodes=nodes, options=ReadOptions(directed=directed, **reading)))
        made._annotate(annotations)
        return made

    @classmethod
    @with_reading_keywords
    def from_scipy(
        cls, matrix: Any, *, names: Iterable[object] | None = None, positions: Any = None, **reading: Any
    ) -> Self:
        """Make a network from a square matrix of strengths, whose rows are the sources.

        Parameters
        ----------
        matrix : sparse or dense matrix
        names : list, optional
            One for each row. By default "0", "1", …
        positions : array, optional
            Two or three coordinates for each node.

        Examples
        --------
        >>> GraphObject.from_scipy([[0, 1], [1, 0]], names=["a", "b"]).names
        ['a', 'b']
        """
        return cls._of(read.from_scipy(matrix, names=names, positions=positions, options=ReadOptions(**reading)))

    @classmethod
    @with_reading_keywords
    def from_networkx(cls, graph: Any, **reading: Any) -> Self:
        """Make a network from any networkx graph, with its attributes.

        Parameters
        ----------
        graph : networkx graph
            The node attribute ``pos``, or ``x``, ``y`` and ``z``, gives the coordinates.

        Examples
        --------
        >>> GraphObject.from_networkx(nx.path_graph(3))
        <GraphObject: 3 nodes, 2 edges>
        """
        return cls._of(read.from_networkx(graph, options=ReadOptions(**reading)))

    @classmethod
    def from_recordings(
        cls,
        sources: Any,
        band: str | tuple[float, float],
        *,
        rate: float | None = None,
        positions: Any = None,
        montage: str | None = None,
        channels: Sequence[str] | None = None,
        epoch: float | None = None,
        estimator: str = "corrected",
        seed: int = 0,
    ) -> Self:
        """Make the network of information flow between channels in one band, by phase transfer entropy.

        Parameters
        ----------
        sources : path, array, or a list of them
            Recordings. An array has a row for each channel.
        band : str or (float, float)
            A name such as "theta", or its edges in Hz.
        rate : float, optional
            Samples a second, for sources that do not hold it.
        positions : path or array, optional
            Where the channels are.
        montage : str, optional
            A standard layout to take the positions from, such as "10-20".
        channels : list of str, optional
            By default, all good EEG channels.
        epoch : float, optional
            In seconds. By default the file's own epochs, or 3.
        estimator : {"corrected", "paper"}
            Corrected by surrogates, or as in the paper.
        seed : int

        References
        ----------
        Märtens et al. (2017), Applied Network Science 2: 25. Lobier et al. (2014), NeuroImage 85: 853–872.

        Examples
        --------
        >>> signals = np.random.default_rng(0).normal(size=(3, 128 * 30))
        >>> GraphObject.from_recordings(signals, "theta", rate=128).n_nodes
        3
        """
        recordings = read_recordings(sources, rate=rate, positions=positions, montage=montage)
        flow = estimate_flow(recordings, band, channels=channels, epoch=epoch, estimator=estimator, seed=seed)
        return cls._of(flow.reading())

    @classmethod
    def open(cls, name: str) -> Self:
        """Open a stored dataset, with its annotations. Its stored results are reused, and nothing is written.

        Parameters
        ----------
        name : str
            Its name or id, as `walkscope list` shows them.

        Examples
        --------
        >>> karate.save("my club")
        >>> GraphObject.open("my club")
        <GraphObject: 34 nodes, 78 edges>
        """
        return cls(WHOLE_STORE.open(name))

    def save(self, name: str) -> None:
        """Store the network and its annotations as a dataset, for the dashboard and the command line.

        Parameters
        ----------
        name : str
            A name that no dataset has. None is ever replaced.

        Examples
        --------
        >>> karate.save("club")
        >>> GraphObject.open("club").n_edges
        78
        """
        kept = self._dataset.manifest.model_dump(include={"report", "simulated", "description", "credit"})
        with disk.lock("add"):
            if WHOLE_STORE.named(name):
                raise InputError(f"Another dataset is named “{name}”. Choose another name, or remove that one first.")
            dataset = WHOLE_STORE.create(name, network=self._dataset.network, **kept)
        for each in self._store.attachments(self._dataset, ANNOTATIONS):
            WHOLE_STORE.create(each.name, kind="file", files={"file": each.file()}, parent=dataset.id, role=ANNOTATIONS)

    def null_model(self, model: str = "rewired", *, seed: int = 0) -> Self:
        """A simulated, connected network of the same size and mean degree.

        Parameters
        ----------
        model : {"rewired", "voronoi", "polar"}
            The same degrees linked at random; an even mesh; or a mesh that is denser at two poles.
        seed : int

        References
        ----------
        Song et al. (2023), PLOS Computational Biology, doi:10.1371/journal.pcbi.1011168.

        Examples
        --------
        >>> karate.null_model("rewired")
        <GraphObject: 34 nodes, 78 edges>
        """
        return type(self)(MemoryDataset.of(matched_null(self.network, model, seed=seed), model, simulated=True))

    @classmethod
    def _of(cls, reading: Reading) -> Self:
        return cls(reading.network, report=reading.report)

    def _annotate(self, paths: Sequence[Path | str]) -> None:
        for path in map(Path, [paths] if isinstance(paths, Path | str) else paths):
            self._store.hold(MemoryDataset.of(path.absolute(), path.name, parent=self._dataset.id, role=ANNOTATIONS))
        self.network  # noqa: B018 (a file that cannot be used is refused now)
