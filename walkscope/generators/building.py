"""What the generators share: the size check, and numbered networks."""

import numpy as np

from walkscope.arrays import Array
from walkscope.errors import InputError, LimitError
from walkscope.network import Network, numbered_names
from walkscope.settings import settings

FEWEST_NODES = 10


def check_size(nodes: int, mean_degree: float = 4) -> None:
    limits = settings()
    if nodes != int(nodes) or nodes < FEWEST_NODES:
        raise InputError(f"A generated network needs a whole number of nodes, at least {FEWEST_NODES}, not {nodes}.")
    most = min(limits.max_generated_nodes, int(2 * limits.max_edges / mean_degree))
    if nodes > most:
        raise LimitError(f"This model can have at most {most:,} nodes, not {nodes:,}.")


def numbered_network(nodes: int, edges: Array, positions: Array | None = None) -> Network:
    if positions is not None and positions.shape[1] == 2:
        positions = np.column_stack([positions, np.zeros(nodes)])
    return Network(numbered_names(nodes), np.sort(edges, axis=1).astype(np.int32), positions=positions)
