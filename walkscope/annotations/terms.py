"""A vocabulary of terms, and the terms of each node."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array

from walkscope.arrays import Array, Sparse

GO_BRANCHES = ("biological_process", "molecular_function", "cellular_component")
GO_ROOTS = ("GO:0008150", "GO:0003674", "GO:0005575")


@dataclass(frozen=True, eq=False)
class Ontology:
    """Terms and their parents. Terms that came without an OBO file have no parents."""

    ids: Array
    """Distinct texts such as "GO:0000723", as an object array."""
    names: Array
    branches: Array
    """One of `GO_BRANCHES` for a Gene Ontology term, else the file's own category or ""."""
    is_a: Array
    """(e, 2) term numbers: child, parent."""
    part_of: Array
    """(e, 2) term numbers: part, whole."""

    @property
    def n_terms(self) -> int:
        return len(self.ids)

    @cached_property
    def ancestry(self) -> Sparse:
        """Row i is true at term i and at every term above it, through is_a and part_of."""
        parents = incidence(np.concatenate([self.is_a, self.part_of]), (self.n_terms, self.n_terms))
        reached = eye_array(self.n_terms, dtype=bool, format="csr")
        while (further := reached + reached @ parents).nnz > reached.nnz:
            reached = further
        return reached


@dataclass(frozen=True, eq=False)
class NodeTerms:
    ontology: Ontology
    direct: Sparse
    """Boolean, nodes × terms: the terms that the files give each node."""

    @cached_property
    def inherited(self) -> Sparse:
        """A node with a term also has every term above it (the true path rule)."""
        return (self.direct @ self.ontology.ancestry).tocsr()


def incidence(pairs: Array, shape: tuple[int, int]) -> Sparse:
    """The boolean matrix that is true at each (row, column) pair."""
    return csr_array((np.ones(len(pairs), dtype=bool), (pairs[:, 0], pairs[:, 1])), shape=shape)
