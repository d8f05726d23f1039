"""Making a GraphObject, turning one into other objects, and storing one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from walkscope.annotations.analyses import ROLE as ANNOTATIONS
from walkscope.api.base import Base, warn
from walkscope.api.keywords import with_reading_keywords
from walkscope.errors import InputError
from walkscope.generators.nulls import matched_null
from walkscope.motifs.flow import DEFAULT_ESTIMATOR, estimate_flow
from walkscope.network import subnetwork
from walkscope.readers import read
from walkscope.readers.options import DEFAULTS, Encoding, ReadOptions
from walkscope.readers.recordings.reading import read_recordings
from walkscope.readers.report import Reading
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE
from walkscope.store.dataset import Dataset
from walkscope.store.memory import MemoryDataset
from walkscope.writers.graphs import to_igraph, to_networkx
from walkscope.writers.networks import segment_frame


class Making(Base):
    @classmethod
    @with_reading_keywords
    def read(
        cls,
        path: Path | str | pd.DataFrame,
        nodes: Path | str | pd.DataFrame | None = None,
        directed: bool | None = None,
        *,
        annotations: Sequence[Path | str] = (),
        annotation_encoding: Encoding = DEFAULTS.encoding,
        **reading: Any,
    ) -> Self:
        """Read a network from a file in any format, as `walkscope add` does, or from a data frame.

        Parameters
        ----------
        path : path or data frame
            An edge table, a matrix, a graph file or a segmented image; or a data frame of edges, or of a matrix.
        nodes : path or data frame, optional
            A node table of coordinates, display names and attributes; or, for a mask, a label image of regions.
        directed : bool, optional
            Whether edges point from their first end to their second. By default the file decides.
        annotations : list of paths, optional
            Gene-to-term tables, ontologies and descriptions.
        annotation_encoding : str
            The encoding of those files.

        Examples
        --------
        >>> _ = Path("edges.csv").write_text("source,target,score\\na,b,900\\nb,c,800\\nc,a,150\\n")
        >>> GraphObject.read("edges.csv", min_weight=700)
        <GraphObject: 3 nodes, 2 edges>
        >>> import pandas as pd
        >>> edges = pd.DataFrame({"TF": ["SOX2", "SOX2"], "target": ["NES", "PAX6"], "p": [0.01, 0.3]})
        >>> GraphObject.read(edges, where="p < 0.05")
        <GraphObject: 2 nodes, 1 arcs>
        >>> GraphObject.read(pd.DataFrame([[0, 2], [2, 0]], index=["a", "b"], columns=["a", "b"])).names
        ['a', 'b']
        """
        options = ReadOptions(directed=directed, **reading)
        if isinstance(path, pd.DataFrame):
            made = cls._of(read.from_frame(path, nodes=nodes, options=options))
        else:
            made = cls._of(read.read_network(path, nodes=nodes, options=options))
        paths = [annotations] if isinstance(annotations, Path | str) else annotations
        fields = {"role": ANNOTATIONS, "options": {"encoding": annotation_encoding}}
        made._annotate({Path(each): fields for each in paths})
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
            One for each row. By default the labels of a data frame, or "0", "1", …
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
    @with_reading_keywords
    def from_igraph(cls, graph: Any, **reading: Any) -> Self:
        """Make a network from an igraph graph, with its attributes.

        Parameters
        ----------
        graph : igraph.Graph
            The vertex attribute ``name`` gives the names, and ``x``, ``y`` and ``z`` the coordinates.

        Examples
        --------
        >>> import igraph
        >>> GraphObject.from_igraph(igraph.Graph.Formula("a-b-c")).names
        ['a', 'b', 'c']
        """
        return cls._of(read.from_igraph(graph, options=ReadOptions(**reading)))

    @property
    def edges(self) -> pd.DataFrame:
        """A row for each row of the file that was kept, so parallel segments stay apart.

        The columns are ``source`` and ``target``; any ``weight``, ``length``, ``radius`` and ``sign``; and all the
        file's others. Lengths and radii are in the network's unit.

        Examples
        --------
        >>> _ = Path("vessels.csv").write_text("from,to,length,diameter\\na,b,40,8\\na,b,55,6\\n")
        >>> GraphObject.read("vessels.csv").edges
          source target  length  radius  diameter
        0      a      b    40.0     4.0         8
        1      a      b    55.0     3.0         6
        """
        return segment_frame(self.network)

    def to_networkx(self) -> Any:
        """The network as a networkx graph, with the columns of its nodes and of its edges as attributes.

        Returns
        -------
        networkx graph
            A multigraph if several rows join the same nodes. Coordinates are the attribute ``pos``.

        Examples
        --------
        >>> karate.to_networkx().degree["33"]
        17
        """
        return to_networkx(self.network)

    def to_igraph(self) -> Any:
        """The network as an igraph graph, with the columns of its nodes and of its edges as attributes.

        Returns
        -------
        igraph.Graph
            With an edge for each row of `edges`, and the names in the vertex attribute ``name``.

        Examples
        --------
        >>> karate.to_igraph().degree("33")
        17
        """
        return to_igraph(self.network)

    def subnetwork(self, names: Iterable[object], neighbours: int = 0) -> Self:
        """The part of the network on some nodes, with all the edges among them, their columns and any annotations.

        Parameters
        ----------
        names : list
            The nodes' names or display names.
        neighbours : int
            Also take every node within this many steps of them, whatever the direction of the edges.

        Examples
        --------
        >>> karate.subnetwork(["11"], neighbours=1).names
        ['0', '11']
        """
        part = subnetwork(self.network, self._index_of([names] if isinstance(names, str) else names), neighbours)
        kept = self._dataset.manifest.model_dump(include={"simulated", "credit"})
        made, bare = (type(self)(MemoryDataset.of(part, "part", **kept)) for _ in range(2))
        try:
            made._annotate({each.file(): each.manifest.fields_of_copy() for each in self._annotation_files()})
        except InputError:  # they describe none of these nodes
            return bare
        return made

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
        estimator: str = DEFAULT_ESTIMATOR,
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
        network = self._dataset.network
        network = replace(network, table=network.table and replace(network.table, recovered=False))
        with disk.lock("add"):
            if WHOLE_STORE.named(name):
                raise InputError(f"Another dataset is named “{name}”. Choose another name, or remove that one first.")
            WHOLE_STORE.create_with_copies(name, self._annotation_files(), network=network, **kept)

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
        for advice in reading.report.advice:
            if not advice.option:  # a doubt about the file itself
                warn(advice.text)
        return cls(reading.network, report=reading.report)

    def _annotation_files(self) -> list[Dataset]:
        return self._store.attachments(self._dataset, ANNOTATIONS)

    def _annotate(self, files: Mapping[Path, dict[str, Any]]) -> None:
        """Each file comes with the fields of its manifest."""
        for path, fields in files.items():
            self._store.hold(MemoryDataset.of(path.absolute(), path.name, parent=self._dataset.id, **fields))
        self.network  # noqa: B018 (a file that cannot be used is refused now)
