"""The verdicts on links, on random and on modular networks."""

import numpy as np

from calibration.graphs import modular_graph, network_of, random_graph
from calibration.trial import Trial
from walkscope.annotations.terms import GO_BRANCHES, NodeTerms, Ontology, incidence
from walkscope.arrays import Array
from walkscope.links.evaluation import evaluate
from walkscope.links.go_support import BOTH_NULLS, judge_go_support
from walkscope.links.local_communities import judge_local_communities
from walkscope.links.predictability import against_rewirings
from walkscope.links.rewiring import NULL
from walkscope.links.similarity import WangSimilarity
from walkscope.monte_carlo import LEVEL

RANDOM = "random networks of 50 to 100 nodes, with even degrees, hubs or two sides"
TERMS = 12


def structure(seed: int, planted: bool) -> list[bool | None]:
    binary = network_of(modular_graph(seed) if planted else random_graph(seed)).binary
    found = against_rewirings(binary, evaluate(binary, levels=[0.1], repeats=50))
    local = judge_local_communities(binary)
    return [found.verdict().answer, found.family_verdict().answer, local.verdict().answer, local.p_values[1] <= LEVEL]


def ontology(seed: int, planted: bool) -> list[bool | None]:
    random, is_modular = np.random.default_rng(seed), planted or seed % 2
    graph = modular_graph(seed) if is_modular else random_graph(seed)
    network = network_of(graph)
    terms = random.integers(TERMS, size=(len(GO_BRANCHES), network.n_nodes))
    if planted:
        modules = np.array([block for _, block in graph.nodes(data="block")])
        terms[0] = np.where(random.random(network.n_nodes) < 0.8, modules, terms[0])
    elif not is_modular:
        terms[:, network.degrees > np.quantile(network.degrees, 0.8)] = 0
    return [
        judge_go_support(network.binary, _similarity(terms), indices=["CN", "PA", "RA", "CRA"], top=30).verdict().answer
    ]


def _similarity(terms: Array) -> WangSimilarity:
    """Each branch is a root with its terms beneath, so that two nodes are similar only where they share one."""
    roots = (TERMS + 1) * np.arange(len(GO_BRANCHES))[:, None]
    ids = np.arange((TERMS + 1) * len(GO_BRANCHES)).astype(str)
    is_a = np.column_stack([(roots + 1 + np.arange(TERMS)).ravel(), roots.repeat(TERMS)])
    tree = Ontology(ids, ids, np.repeat(GO_BRANCHES, TERMS + 1), is_a, is_a[:0])
    pairs = np.column_stack([np.tile(np.arange(terms.shape[1]), len(terms)), (roots + 1 + terms).ravel()])
    return WangSimilarity(NodeTerms(tree, incidence(pairs, (terms.shape[1], len(ids)))))


TRIALS = [
    Trial(
        [
            "Links can be predicted",
            "CAR-based indices beat the classical",
            "The network is organised in local communities",
            "Its LCP-correlation is high",
        ],
        NULL,
        RANDOM,
        "6 or 9 modules of 8 to 12 nodes, 70% linked within",
        structure,
        quick=1,
    ),
    Trial(
        ["The Gene Ontology supports the predictions"],
        BOTH_NULLS,
        "those random networks with hubs that share their terms, and modular ones with random terms",
        "modular networks in which 80% of nodes have their module's term in one branch",
        ontology,
    ),
]
