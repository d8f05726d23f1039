"""Matrices whose rows and columns are two kinds of node, such as plants and their pollinators."""

import re

import numpy as np
from scipy import sparse

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.network import numbered_names
from walkscope.readers.check import SAMPLE_TABLE
from walkscope.readers.draft import Draft, check_distinct, mark_sides
from walkscope.readers.limits import check_size
from walkscope.readers.matrices import Matrix
from walkscope.readers.options import ChoiceError
from walkscope.readers.table import Table
from walkscope.readers.vocabulary import TOTALS, plain
from walkscope.wording import counted, listed

_MEASURED = re.compile(r"(?:otu|asv|gene|feature|probe|taxon|taxa|transcript|protein|sample|ensembl|symbol).*")
_SAMPLED = re.compile(
    r"(?:s|otu|asv|gsm|[sed]rr|ens\w+|.*(?:sample|ctrl|control|treated|rep|patient|cell|wt|ko))\d+"
    r"|.*[acgt]{14}\d*|[kd](?:bacteria|archaea|fungi).*"  # cells' barcodes, sequence variants and lineages
)
_GENE = re.compile(r"[A-Z][A-Z0-9-]{2,}")
_TISSUE = re.compile(
    r"liver|brain|heart|lung|kidney|spleen|muscle|skin|blood|testis|ovary|colon|pancreas|thymus|cortex|adipose"
    r"|leaf|root|shoot|embryo|tumou?r|neuron|macrophage"
)
_FEWEST_GAPS = 0.1


def draft_of_two_modes(matrix: Matrix, name: str, *, asked: bool) -> Draft:
    """Unless the user has `asked` for it, a matrix that may as well be a table of samples is a question."""
    values, given = matrix.values, (matrix.row_names, matrix.column_names)
    check_size(name, nodes=sum(values.shape))
    sides = [numbered_names(n + 1)[1:] if each is None else each for each, n in zip(given, values.shape, strict=True)]
    rows, columns = (np.flatnonzero([plain(each) not in TOTALS for each in side]) for side in sides)
    notes = ["Skipped the totals."] if (len(rows), len(columns)) != values.shape else []
    if not sparse.issparse(values) and (values == 0).any() and (gaps := int(np.isnan(values).sum())):
        notes.append(f"Counted {counted(gaps, 'cell')} without a value as no edge.")
    entries = sparse.csr_array(values if sparse.issparse(values) else np.where(np.isnan(values), 0, values))
    entries, sides = entries[rows][:, columns].tocoo(), [sides[0][rows], sides[1][columns]]
    if not asked and _may_be_samples(entries, sides, matrix.corner):
        raise ChoiceError(
            f"{name} is not a network: its rows ({listed(sides[0], 3)}) and its columns ({listed(sides[1], 3)}) name "
            f"different things. It looks like {SAMPLE_TABLE}. It may also hold the similarities between two networks. "
            "If its entries do link two kinds of node, say so.",
            "two_mode",
        )
    if not set(sides[0]).isdisjoint(sides[1]):
        sides = ["row " + sides[0], "column " + sides[1]]
    check_distinct(names := np.concatenate(sides), name)
    if not all(names):
        raise InputError(f"A row or a column of {name} has no name.")
    ends = np.column_stack([entries.row, entries.col + len(rows)])
    draft = Draft(names, ends, Table.of(name, {"weight": entries.data.astype(np.float64)}, "Entry"), notes=notes)
    mark_sides(draft, np.arange(len(names)) >= len(rows), ("row", "column"))
    return draft


def _may_be_samples(entries: sparse.coo_array, sides: list[Array], corner: str) -> bool:
    """Only sparse counts between names that suggest neither genes nor samples plainly link two kinds of node."""
    rows, columns = entries.shape
    is_full = entries.nnz > (1 - _FEWEST_GAPS) * rows * columns
    are_counts = (entries.data >= 0).all() and not (entries.data % 1).any()
    is_symmetric = rows == columns > 2 and not (entries != entries.T).nnz
    is_measured = bool(_MEASURED.fullmatch(plain(corner))) or any(_are_measured(side[:50]) for side in sides)
    return is_full or not are_counts or is_symmetric or is_measured


def _are_measured(names: Array) -> bool:
    like_data = sum(bool(_GENE.fullmatch(each) or _TISSUE.search(plain(each))) for each in names)
    return 2 * like_data >= len(names) or all(_SAMPLED.fullmatch(plain(each)) for each in names)
