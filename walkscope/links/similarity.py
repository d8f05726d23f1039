"""Gene Ontology semantic similarity between nodes, after Wang, Du, Payattakool, Yu and Chen (2007)."""

import numpy as np
from scipy.sparse import csr_array

from walkscope.annotations.terms import GO_BRANCHES, NodeTerms, Ontology
from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled
from walkscope.errors import InputError

IS_A, PART_OF = 0.8, 0.6
SIMILAR = 0.5


class WangSimilarity:
    """A term passes the value 1 up to its ancestors, times 0.8 along is_a and 0.6 along part_of, by the best route.

    Two terms' similarity is the share of their values that lies on common ancestors. Two nodes' is the mean, over the
    terms of both, of the best match in the other node.
    """

    def __init__(self, terms: NodeTerms) -> None:
        ontology = terms.ontology
        if not len(ontology.is_a) + len(ontology.part_of):
            raise InputError("Semantic similarity needs the ontology itself. Add its OBO file to the annotations.")
        # A branch's root marks a gene of unknown function, and two of those have nothing in common.
        informative = (terms.direct.sum(axis=0) > 0) & np.isin(
            np.arange(ontology.n_terms), np.concatenate((ontology.is_a, ontology.part_of))[:, 0]
        )
        in_branch = [np.flatnonzero(informative & (ontology.branches == branch)) for branch in GO_BRANCHES]
        if not any(map(len, in_branch)):
            raise InputError("No node has a term from one of the three branches of the Gene Ontology.")
        self._branches = [(terms.direct[:, used].tocsr(), _semantic_values(ontology, used)) for used in in_branch]
        self.annotated = np.any([np.diff(direct.indptr) > 0 for direct, _ in self._branches], axis=0)

    def by_branch(self, pairs: Array) -> Array:
        """(pairs, 3) similarities in the order of GO_BRANCHES; NaN where a node has no term in the branch."""
        pairs = np.array(pairs, dtype=np.int64)
        return np.column_stack(
            [
                _best_match_average(pairs, *_lists(direct), *_lists(values), values.data)
                for direct, values in self._branches
            ]
        )

    def similar(self, pairs: Array) -> Array:
        """True where the similarity reaches 0.5 in at least one branch."""
        return self.similar_by_branch(pairs).max(axis=1)

    def similar_by_branch(self, pairs: Array) -> Array:
        return np.nan_to_num(self.by_branch(pairs)) >= SIMILAR - 1e-12


def _lists(matrix: Sparse) -> tuple[Array, Array]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)


def _semantic_values(ontology: Ontology, terms: Array) -> Sparse:
    """One row for each of the terms, with the values that it gives to itself and its ancestors."""
    parents: dict[int, list[tuple[int, float]]] = {}
    for edges, weight in ((ontology.is_a, IS_A), (ontology.part_of, PART_OF)):
        for child, parent in edges.tolist():
            parents.setdefault(child, []).append((parent, weight))
    indptr = [0]
    ancestors: list[int] = []
    data: list[float] = []
    for term in terms.tolist():
        values, waiting = {term: 1.0}, [term]
        for child in waiting:
            for parent, weight in parents.get(child, ()):
                if values[child] * weight > values.get(parent, 0):
                    values[parent] = values[child] * weight
                    waiting.append(parent)
        ancestors += values
        data += values.values()
        indptr.append(len(data))
    return csr_array(
        (np.array(data), np.array(ancestors, dtype=np.int64), indptr), shape=(len(terms), ontology.n_terms)
    )


@compiled
def _best_match_average(
    pairs: Array, term_starts: Array, terms: Array, starts: Array, ancestors: Array, values: Array
) -> Array:
    similarity = np.full(len(pairs), np.nan)
    value_at = np.zeros(ancestors.max() + 1 if len(ancestors) else 0)
    for row in range(len(pairs)):
        ours = terms[term_starts[pairs[row, 0]] : term_starts[pairs[row, 0] + 1]]
        theirs = terms[term_starts[pairs[row, 1]] : term_starts[pairs[row, 1] + 1]]
        if not len(ours) or not len(theirs):
            continue
        total, best_for_theirs = 0.0, np.zeros(len(theirs))
        for a in ours:
            own, best = 0.0, 0.0
            for entry in range(starts[a], starts[a + 1]):
                value_at[ancestors[entry]] = values[entry]
                own += values[entry]
            for column, b in enumerate(theirs):
                shared, both = 0.0, own
                for entry in range(starts[b], starts[b + 1]):
                    both += values[entry]
                    if value_at[ancestors[entry]]:
                        shared += value_at[ancestors[entry]] + values[entry]
                best = max(best, shared / both)
                best_for_theirs[column] = max(best_for_theirs[column], shared / both)
            for entry in range(starts[a], starts[a + 1]):
                value_at[ancestors[entry]] = 0
            total += best
        similarity[row] = (total + best_for_theirs.sum()) / (len(ours) + len(theirs))
    return similarity
