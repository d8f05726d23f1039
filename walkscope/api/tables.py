"""Tables and whole files, as `walkscope export` and the pages write them."""

from pathlib import Path
from typing import Any

import pandas as pd

from walkscope.api.base import Base, warn_of_cautions
from walkscope.errors import InputError
from walkscope.writers import exports


class Tables(Base):
    @property
    def nodes(self) -> pd.DataFrame:
        """A row for each node, by name: attributes, annotations, and every result computed so far.

        Communities are numbered from 1, as the pages show them.

        Examples
        --------
        >>> labels = karate.walktrap()
        >>> print(*karate.nodes.loc["0", ["club", "walktrap_community"]])
        Mr. Hi 1
        """
        return exports.node_table(self._store, self._dataset).set_index("id").rename_axis("name")

    def table(self, name: str, *others: Base, **parameters: Any) -> pd.DataFrame:
        """Any table that a page offers. It is computed first if need be.

        Parameters
        ----------
        name : str
            As in `walkscope export`, such as "communities", "centralities" or "links". An unknown name's message lists
            them all.
        *others : GraphObject
            The networks that the table sets this one against, as in an alignment or a comparison.
        **parameters
            Those of the table's analysis, such as ``k=2``. An unknown one's message lists them.

        Examples
        --------
        >>> karate.table("walktrap", steps=3)["size"].tolist()
        [12, 11, 6, 5]
        """
        datasets = [self._store.hold(other._dataset) for other in others]
        return exports.named_table(self._engine, self._dataset, name, parameters, datasets, warn_of_cautions).copy()

    def export(self, path: Path | str) -> None:
        """Write the network with every result computed so far.

        Parameters
        ----------
        path : path
            It ends in .graphml, .gexf, .zip (CSV tables) or .html (the report).

        Examples
        --------
        >>> karate.export("club.graphml")
        >>> nx.read_graphml("club.graphml").number_of_edges()
        78
        """
        formats = {suffix: format for format, suffix in exports.SUFFIXES.items()}
        if (suffix := Path(path).suffix.lower()) not in formats:
            raise InputError(f"An export's name ends in {', '.join(formats)}, not in “{suffix}”.")
        Path(path).write_bytes(exports.export_bytes(self._store, self._dataset, formats[suffix]))
