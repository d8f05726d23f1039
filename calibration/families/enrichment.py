"""Terms and keywords, in the communities of a partition and in a list."""

import numpy as np

from calibration.trial import Trial
from walkscope.annotations.terms import NodeTerms, Ontology, incidence
from walkscope.annotations.validation import enrichment_verdict, keyword_validation, keyword_verdict, term_enrichment
from walkscope.arrays import Array
from walkscope.network import by_falling_size

PLANTED_SIZE, PLANTED_SHARE, WORD_SHARE = 40, 0.4, 0.04


def _terms(pairs: Array, n_nodes: int, n_terms: int) -> NodeTerms:
    """Each term but the first lies under an earlier one, so that their tests depend on one another."""
    ids = np.arange(n_terms).astype(str).astype(object)
    is_a = np.column_stack([np.arange(1, n_terms), np.arange(n_terms - 1) // 4])
    return NodeTerms(Ontology(ids, ids, ids, is_a, is_a[:0]), incidence(pairs, (n_nodes, n_terms)))


def annotations(seed: int, planted: bool) -> list[bool | None]:
    random = np.random.default_rng([seed, planted])
    n_nodes, n_terms, count = (500, 2_000, 4_000)[seed % 3], (60, 300)[seed // 3 % 2], (5, 30, 300)[seed // 6 % 3]
    labels = by_falling_size(
        np.r_[np.full(PLANTED_SIZE, count), (count * random.random(n_nodes - PLANTED_SIZE) ** 3).astype(int)]
    )
    marked = random.permutation(PLANTED_SIZE)[: round(PLANTED_SHARE * PLANTED_SIZE) * planted]
    pairs = np.column_stack([random.integers(each, size=3 * n_nodes) for each in (n_nodes, n_terms)])
    terms = _terms(np.vstack([pairs, np.column_stack([marked, np.full(len(marked), n_terms - 1)])]), n_nodes, n_terms)
    has_word = (random.random(n_nodes) < WORD_SHARE) | np.isin(np.arange(n_nodes), marked)
    words = keyword_validation(has_word, labels)
    return [
        enrichment_verdict(term_enrichment(terms, labels)).answer,
        enrichment_verdict(term_enrichment(terms, (np.arange(n_nodes) < PLANTED_SIZE) - 1)).answer,
        keyword_verdict(words, int(words["p_value"].to_numpy().argmin()), "word", "the best community").answer,
    ]


TRIALS = [
    Trial(
        [
            "A term is enriched in some community",
            "A term is enriched in a list",
            "A keyword gathers in the community where it is likeliest to",
        ],
        "as many nodes drawn at random, with one correction over all tests",
        "500 to 4,000 nodes in 6 to 300 groups of uneven size, with 60 or 300 nested terms and a word, all at random",
        "40% of one group of 40 nodes have one term, and the word",
        annotations,
    )
]
