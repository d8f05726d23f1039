"""A real Dask scheduler with two worker processes."""

import networkx as nx
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from graph_object import GraphObject
from precompute.cluster import on_cluster
from tests.harness import free_port
from walkscope.alignment.experiment import run_experiment
from walkscope.links.evaluation import evaluate


def long_loops():
    graph = GraphObject.from_networkx(nx.powerlaw_cluster_graph(300, 3, 0.4, seed=1))
    directed = GraphObject.from_networkx(nx.gnp_random_graph(30, 0.2, seed=1, directed=True))
    return [
        graph.centrality("betweenness", exact=True),
        directed.motif_significance(networks=100).select_dtypes("number").to_numpy(),
        graph.evaluate_links(["RA"], levels=[0.1, 0.5], repeats=20).power,
        [cell.mean_matrix for cell in run_experiment(sizes=[30], repeats=2)],
    ]


@pytest.mark.slow
def test_a_cluster_gives_the_results_of_one_machine_even_when_a_worker_dies(walkscope):
    binary = GraphObject.from_networkx(nx.powerlaw_cluster_graph(300, 3, 0.4, seed=1)).network.binary
    alone = long_loops()
    repeats_alone = evaluate(binary, indices=["RA"], repeats=300).power

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:

        def executed():
            return list(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        with on_cluster(cluster.scheduler_address):
            for spread, expected in zip(long_loops(), alone, strict=True):
                np.testing.assert_array_equal(spread, expected)
        assert all(executed())

        before = executed()
        walkscope("get", "karate", "--only", "motif-nulls", "--scheduler", cluster.scheduler_address)
        assert sum(executed()) > sum(before)

        doomed = [next(iter(client.run(lambda: psutil.Process().pid).values()))]

        def kill_one(fraction):
            if doomed and fraction < 0.5:
                psutil.Process(doomed.pop()).kill()

        with on_cluster(cluster.scheduler_address):
            repeats = evaluate(binary, indices=["RA"], repeats=300, progress=kill_one).power
        np.testing.assert_array_equal(repeats, repeats_alone)
        assert doomed == []


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch, walkscope):
    monkeypatch.setattr("precompute.cluster.CONNECT_SECONDS", 0.3)
    with pytest.raises(SystemExit, match="scheduler does not answer"):
        walkscope("get", "karate", "--scheduler", f"tcp://127.0.0.1:{free_port()}")
