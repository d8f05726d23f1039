"""Each kind of annotation file as a table with one name in a cell: GAF, GMT, and what databases export."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from walkscope.annotations.headings import heading, is_known
from walkscope.errors import InputError
from walkscope.readers.files import first_bytes, open_text
from walkscope.readers.node_tables import read_node_table
from walkscope.readers.options import Encoding, ReadOptions
from walkscope.readers.table import Table, distinct_names

_GAF = re.compile(rb"!gaf-version|^([^\t\n]*\t){4}GO:\d{7}\t([^\t\n]*\t){3}[PFC]\t", re.MULTILINE)
_GAF_COLUMNS = {
    "id": 1,
    "symbol": 2,
    "qualifier": 3,
    "term": 4,
    "evidence": 6,
    "aspect": 8,
    "description": 9,
    "synonyms": 10,
}
_NO_DESCRIPTION = re.compile(r"|na|n/a|null|https?://\S+", re.IGNORECASE)
_SET_ID = re.compile(r"[A-Za-z]+:\S+")
_MEMBERSHIP_WEIGHT = re.compile(r",\d+\.\d+$")
_SGD_SLIM = ("ORF", "gene name", "SGD id", "aspect", "term name", "term", "feature type")


def read_annotation_table(path: Path, encoding: Encoding) -> Table:
    """`path` is not packed."""
    if path.suffix.lower() == ".gaf" or _GAF.search(first_bytes(path)):
        with open_text(path, encoding) as lines:
            return _read_gaf(lines, path.name)
    if path.suffix.lower() == ".gmt" or _starts_like_gmt(path):
        with open_text(path, encoding) as lines:
            return _read_gmt(lines, path.name)
    table = read_headed_table(path, encoding)
    if len(table.columns) < 2:
        raise InputError(f"{table.name} has one column. It needs the nodes' names, and something about them.")
    cells = list(table.cells.values())
    if not table.has_header and len(cells) == len(_SGD_SLIM) and re.fullmatch(r"S\d{9}", cells[2][0]):
        return replace(table, cells=dict(zip(_SGD_SLIM, cells, strict=True)))
    return _with_uniprot_names(table)


def read_headed_table(path: Path, encoding: Encoding) -> Table:
    """In a table that is all words, only the words themselves tell a header from a row."""
    table = read_node_table(path, ReadOptions(encoding=encoding))
    first_rows = zip(*(table.text(column)[:2] for column in table.columns), strict=True)
    for place, cells in enumerate(first_rows):  # a line that only groups the columns may come before their names
        if sum(map(is_known, cells)) > max(1, sum(map(is_known, table.columns))):
            if place == 0 and not table.has_header:
                return read_node_table(path, ReadOptions(encoding=encoding, node_header=True))
            rest = table.take(np.arange(place + 1, len(table.text(table.columns[0]))))
            named = dict(zip(distinct_names(cells), rest.cells.values(), strict=True))
            return replace(rest, cells=named, has_header=True)
    return table


def _read_gaf(lines: Iterable[str], name: str) -> Table:
    """The Gene Ontology's annotation format, 1.0 to 2.2."""
    rows = set()
    for number, line in enumerate(lines, start=1):
        if line.startswith("!") or not line.strip():
            continue
        cells = line.split("\t")
        if len(cells) <= max(_GAF_COLUMNS.values()):
            raise InputError(f"Line {number} of {name} is not GAF, which has 15 to 17 columns between tabs.")
        rows.add(tuple(cells[place].strip() for place in _GAF_COLUMNS.values()))
    if not rows:
        raise InputError(f"{name} has comments but no annotations.")
    return _table(name, _GAF_COLUMNS, sorted(rows))


def _starts_like_gmt(path: Path) -> bool:
    """Enrichr's libraries are GMT files named .txt: lines of unequal length, with no description in the second cell."""
    lines = [line.split("\t") for line in first_bytes(path, 1 << 17).decode("latin-1").splitlines()[:20] if line]
    described = any(len(cells) < 3 or not _NO_DESCRIPTION.fullmatch(cells[1]) for cells in lines[:-1] or lines)
    return not described and len(set(map(len, lines))) > 1


def _read_gmt(lines: Iterable[str], name: str) -> Table:
    """A line holds a set's name, its description, and then its genes."""
    rows = []
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.startswith("#"):
            continue
        term, *rest = (cell.strip().strip('"') for cell in line.split("\t"))
        if not (term and rest):
            raise InputError(
                f"Line {number} of {name} is not GMT, which has a set's name, a description and the genes between tabs."
            )
        title = rest[0] if _SET_ID.fullmatch(term) and not _NO_DESCRIPTION.fullmatch(rest[0]) else term
        rows += [(_MEMBERSHIP_WEIGHT.sub("", gene), term, title) for gene in rest[1:] if gene]
    if not rows:
        raise InputError(f"{name} has no genes. In a GMT file they follow each set's name and description.")
    return _table(name, ("gene", "gene set", "term name"), rows)


def _table(name: str, columns: Iterable[str], rows: list[tuple[str, ...]] | list[tuple[str, str, str]]) -> Table:
    return Table.of(name, dict(zip(columns, np.array(rows, dtype=object).T, strict=True)))


def _with_uniprot_names(table: Table) -> Table:
    """UniProt writes "HHT1 YBR010W; HHT2 SIN2": for each of a protein's genes, its symbol and then its other names."""
    columns = [column for column in table.columns if heading(column).startswith("genenames")]
    if not columns:
        return table
    columns.sort(key=lambda column: (heading(column) != "genenames", heading(column) != "genenamesprimary"))
    genes = pd.Series(table.text(columns[0])).str.rstrip("; ").str.split(";").explode()
    table, words = table.take(genes.index.to_numpy()), genes.str.split()
    synonyms = words.str[1:].str.join("|").to_numpy(dtype=object)
    for column in columns[1:]:
        own_gene = np.where(genes.index.duplicated(keep=False), "", table.text(column))
        synonyms = synonyms + "|" + pd.Series(own_gene).str.split().str.join("|").to_numpy(dtype=object)
    cells = {column: values for column, values in table.cells.items() if column not in columns}
    return replace(
        table, cells=cells | {"symbol": words.str[0].fillna("").to_numpy(dtype=object), "synonyms": synonyms}
    )
