"""Matrices whose rows and columns are two kinds of node, such as plants and their pollinators."""

import re

import numpy as np
from scipy import sparse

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
    is_full = entries.nnz > (1 - _FEWEST_GAPS) * len(rows) * len(columns) or (entries.data < 0).any()
    is_sampled = any(all(_SAMPLED.fullmatch(plain(each)) for each in side[:50]) for side in sides)
    is_symmetric = len(rows) == len(columns) > 2 and not (entries != entries.T).nnz
    if not asked and (is_full or is_symmetric or is_sampled or _MEASURED.fullmatch(plain(matrix.corner))):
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
