"""node2vec (Grover and Leskovec, 2016): communities in an embedding that word2vec learns from biased walks."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled
from walkscope.errors import InputError, LimitError, import_extra
from walkscope.progress import Progress, silent
from walkscope.settings import settings

WALKS_PER_NODE = 10
_WINDOW = 10
_BATCH = 2_000


@dataclass(frozen=True)
class Node2vecOptions:
    """The defaults are the best set that Song et al. found."""

    p: float = 5.0
    """The walk steps back with weight 1/p."""
    q: float = 0.1
    """It steps away from the previous node's neighbours with weight 1/q."""
    walk_length: int = 50
    dimension: int = 10

    def __post_init__(self) -> None:
        if not (0.01 <= self.p <= 100 and 0.01 <= self.q <= 100):
            raise InputError("node2vec's p and q must lie between 0.01 and 100.")
        if self.walk_length not in range(2, 1001):
            raise InputError("node2vec's walk length must be a whole number from 2 to 1,000.")
        if self.dimension not in range(2, 513):
            raise InputError("node2vec's dimension must be a whole number from 2 to 512.")


def check_usable(n_nodes: int) -> None:
    if find_spec("gensim") is None:  # finding it is instant, and importing it is not
        import_extra("gensim", "node2vec")
    if n_nodes > settings().node2vec_max_nodes:
        raise LimitError(
            f"node2vec takes at most {settings().node2vec_max_nodes:,} nodes, and this network has {n_nodes:,}. "
            "Use diffusion communities or Leiden."
        )


def training_seconds(n_nodes: int, options: Node2vecOptions) -> float:
    """A rough forecast for one embedding."""
    return (
        n_nodes
        * WALKS_PER_NODE
        * options.walk_length
        * min(options.walk_length, _WINDOW)
        * (4e-7 + 3e-9 * options.dimension)
    )


def embed(adjacency: Sparse, options: Node2vecOptions, *, seed: int = 0, progress: Progress = silent) -> Array:
    """One row per node. Every node needs a neighbour. One thread trains, since more would not repeat their result."""
    n = adjacency.shape[0]
    check_usable(n)
    word2vec = import_extra("gensim.models", "node2vec").Word2Vec
    # Dropping frequent words suits text, but would discard most steps of a walk on a small network.
    model = word2vec(vector_size=options.dimension, window=_WINDOW, min_count=1, sg=1, sample=0, workers=1, seed=seed)
    model.build_vocab_from_freq(dict(enumerate(np.diff(adjacency.indptr).tolist())))
    model.train(_Corpus(adjacency, options, seed, progress), total_examples=n * WALKS_PER_NODE, epochs=1)
    return model.wv.vectors[[model.wv.key_to_index[node] for node in range(n)]]


@dataclass(frozen=True)
class _Corpus:
    adjacency: Sparse
    options: Node2vecOptions
    seed: int
    progress: Progress

    def __iter__(self) -> Iterator[list[int]]:
        rng, n = np.random.default_rng(self.seed), self.adjacency.shape[0]
        starts = np.concatenate([rng.permutation(n) for _ in range(WALKS_PER_NODE)])
        walker = BiasedWalker(self.adjacency, self.options)
        for first in range(0, len(starts), _BATCH):
            self.progress(first / len(starts))
            yield from walker.walks(starts[first : first + _BATCH], rng).tolist()


class BiasedWalker:
    def __init__(self, adjacency: Sparse, options: Node2vecOptions) -> None:
        rows = adjacency.sorted_indices()
        self._options = options
        self._indptr, self._indices = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
        # Row i's shares run from i to i + 1, so light rows keep their precision beside heavy ones.
        self._cumulative = np.cumsum(rows.data / np.repeat(rows.sum(axis=1), np.diff(rows.indptr)))

    def walks(self, starts: Array, rng: np.random.Generator) -> Array:
        """One row of `walk_length` nodes per start."""
        walks = np.empty((len(starts), int(self._options.walk_length)), dtype=np.int64)
        walks[:, 0] = starts
        _walk(self._indptr, self._indices, self._cumulative, 1 / self._options.p, 1 / self._options.q, walks, rng)
        return walks


@compiled
def _walk(
    indptr: Array, indices: Array, cumulative: Array, back: float, away: float, walks: Array, rng: np.random.Generator
) -> None:
    """Propose a neighbour by edge weight, and accept it in proportion to its bias."""
    ceiling = max(back, 1.0, away)
    for walk in walks:
        for step in range(1, len(walk)):
            here = walk[step - 1]
            first, last = indptr[here], indptr[here + 1] - 1
            while True:
                walk[step] = indices[first + np.searchsorted(cumulative[first:last], here + rng.random())]
                if step == 1 or first == last:
                    break
                previous = walk[step - 2]
                near = indices[indptr[previous] : indptr[previous + 1]]
                if walk[step] == previous:
                    bias = back
                else:
                    bias = 1.0 if near[np.searchsorted(near[:-1], walk[step])] == walk[step] else away
                if rng.random() * ceiling < bias:
                    break
