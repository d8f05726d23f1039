"""Small simulated experiments."""

import networkx as nx
import numpy as np
import pandas as pd

from walkscope.writers.networks import node_frame, segment_frame


def brains(per_group=6, nodes=12, seed=0):
    """A stack of matrices and its groups. In the patients, the edges from node 0 to nodes 1 to 4 are weaker."""
    noise = np.triu(np.random.default_rng(seed).normal(0.5, 0.05, (2 * per_group, nodes, nodes)), 1)
    noise[per_group:, 0, 1:5] -= 0.3
    return noise + noise.transpose(0, 2, 1) + np.eye(nodes), ["control"] * per_group + ["patient"] * per_group


def write_graphs(folder, names, size=lambda place: 20):
    folder.mkdir(parents=True, exist_ok=True)
    for place, name in enumerate(names):
        (folder / name).parent.mkdir(exist_ok=True)
        graph = nx.connected_watts_strogatz_graph(size(place), 4, 0.2, seed=place)
        nx.to_pandas_edgelist(graph).to_csv(folder / name, index=False)
    return [folder / name for name in names]


def write_experiment(folder, per_group=4, **sizes):
    """Returns the sample sheet."""
    groups = ["control"] * per_group + ["treated"] * per_group
    files = [f"m{place + 1}.csv" for place in range(len(groups))]
    write_graphs(folder, files, **sizes)
    pd.DataFrame({"file": files, "group": groups, "cage": "A"}).to_csv(folder / "samples.csv", index=False)
    return folder / "samples.csv"


def write_vessels(folder, name, network):
    segment_frame(network).to_csv(folder / f"{name}_edges.csv", index=False)
    node_frame(network).to_csv(folder / f"{name}_nodes.csv", index=False)
