"""Which rows of a table belong to which nodes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from walkscope.annotations.headings import IDS, NAMES, OF_ANNOTATIONS, SYMBOLS, headed, heading, holds_synonyms
from walkscope.annotations.names import NodeFinder, split_aliases
from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.numbers import is_missing
from walkscope.readers.table import Table
from walkscope.wording import listed


@dataclass(frozen=True)
class Matches:
    rows: Array
    nodes: Array
    """The node of each of `rows`."""
    key: str
    """The column that names the most nodes."""
    synonyms: pd.Series
    """By row, the synonyms that fit only that row's gene."""


def match_rows(table: Table, network: Network, *, aliases: bool = False) -> Matches:
    """Ids and symbols match first. A synonym gives only a node that has no row yet, to a row that has no node.

    With `aliases`, a name in the table may also be one of a node's aliases.
    """
    finder, synonyms = NodeFinder(network), _unambiguous_synonyms(table)
    found = {
        column: finder.match(pd.Series(table.text(column), dtype=object), aliases=aliases)
        for column in _name_columns(table)
    }
    first, *others = sorted(found, key=lambda column: -found[column]["node"].nunique()) or [""]
    steps = {column: found[column] for column in (first, *others) if column == first or heading(column) in NAMES}
    steps[next(filter(holds_synonyms, table.columns), "")] = _surest(finder.match(synonyms), synonyms, network)
    pairs = pd.DataFrame({"row": [], "node": [], "key": []}).astype({"row": np.int64, "node": np.int64})
    for column, more in steps.items():
        free = more[~more["row"].isin(pairs["row"]) & ~more["node"].isin(pairs["node"])]
        pairs = pd.concat([pairs, free[["row", "node"]].assign(key=column)])
    if pairs.empty:
        theirs = [*headed(table.columns, ("orf", *IDS, *SYMBOLS)), table.columns[0]][0]
        examples = [name for name in pd.unique(table.text(theirs)) if name][:3]
        raise InputError(
            f"No name in {table.name} is a node of this network. The file has names such as {listed(examples)}, and "
            f"the network has {listed(network.names[:3])}. Use a file with the network's kind of name, or first add a "
            "table with both."
        )
    key = pairs.groupby("key", sort=False)["node"].nunique().idxmax()
    return Matches(pairs["row"].to_numpy(), pairs["node"].to_numpy(), str(key), synonyms)


def _name_columns(table: Table) -> list[str]:
    """A column of measurements can equal numbered names by chance, so numbers count only where ids are expected."""
    columns = [name for name in table.columns if heading(name) not in OF_ANNOTATIONS and not holds_synonyms(name)]
    expected = [name for name in columns if heading(name) in NAMES]
    first = table.text(table.columns[0]).tolist()
    if not (expected and first in ([str(row + start) for row in range(len(first))] for start in (0, 1))):
        expected.append(table.columns[0])  # unless it only counts the rows, as R and pandas do
    return [name for name in columns if name in expected or table.numeric_share(name) < 0.5] or table.columns[:1]


def _unambiguous_synonyms(table: Table) -> pd.Series:
    """Without those that two genes of the file share, or that are any gene's own id or symbol."""
    columns = list(filter(holds_synonyms, table.columns))
    if not columns:
        return pd.Series([], dtype=object)
    named = headed(table.columns, (*SYMBOLS, *IDS)) or table.columns[:1]
    genes = table.text(named[0])
    for column in named[1:]:
        genes = np.where(genes == "", table.text(column), genes)
    cells = pd.concat([pd.DataFrame({"gene": genes, "cell": table.text(column)}, dtype=object) for column in columns])
    # A GAF repeats a gene's synonyms in each of its rows.
    distinct = cells.drop_duplicates()
    names = distinct.assign(name=distinct["cell"].map(split_aliases)).explode("name").dropna()
    folded = names["name"].map(str.casefold).to_numpy(dtype=object)
    taken = {name.casefold() for column in named for name in pd.unique(table.text(column))}
    is_free = np.array([name not in taken and not is_missing(name) for name in folded], dtype=bool)
    names = names[is_free & (names["gene"].groupby(folded).transform("nunique") == 1).to_numpy()]
    return cells.reset_index(names="row").merge(names, on=["gene", "cell"]).set_index("row")["name"].astype(object)


def _surest(pairs: pd.DataFrame, synonyms: pd.Series, network: Network) -> pd.DataFrame:
    """Where a gene's synonyms name several nodes, only a node's id is sure enough."""
    pairs = pairs.drop_duplicates()
    is_torn = pairs.duplicated("row", keep=False)
    if is_torn.any():
        by_id = NodeFinder(Network(network.names, network.edges)).match(synonyms.loc[pairs["row"][is_torn].unique()])
        pairs = pd.concat([pairs[~is_torn], by_id.drop_duplicates().drop_duplicates("row", keep=False)])
    return pairs
