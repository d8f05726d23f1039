"""Kept selections, parts of a network, and the choice of what an export holds, without a browser."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from precompute.actions.exporting import PrepareExport
from precompute.adding import add_part, attach_file
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.annotations.analyses import ROLE, annotated_network
from walkscope.communities.analyses.walktrap import Walktrap
from walkscope.errors import InputError, NotAllowedError
from walkscope.generators.classics import karate
from walkscope.network import subnetwork
from walkscope.store.access import SELECTION, WHOLE_STORE, Store
from walkscope.store.selections import keep_selection, kept_nodes


def test_a_kept_selection_follows_its_names_into_a_new_reading():
    dataset = add_dataset(nx.path_graph("abcde"))
    kept = keep_selection(WHOLE_STORE, dataset, "ends", np.array([0, 4]))
    shorter = subnetwork(dataset.network, np.arange(1, 5))
    assert shorter.names[kept_nodes(kept, shorter)].tolist() == ["e"]
    with pytest.raises(InputError, match="Another selection is named “ends”"):
        keep_selection(WHOLE_STORE, dataset, " ends ", np.array([1]))


def test_without_uploads_a_visitor_keeps_selections_privately_and_makes_no_dataset(monkeypatch):
    dataset = add_dataset(nx.path_graph("abcde"), public=True)
    monkeypatch.setenv("WALKSCOPE_UPLOADS", "false")
    kept = keep_selection(Store("first"), dataset, "mine", np.array([1]))
    assert kept.manifest.expires and Store("first").attachments(dataset, SELECTION) == [kept]
    assert Store("second").attachments(dataset, SELECTION) == WHOLE_STORE.attachments(dataset, SELECTION) == []
    with pytest.raises(NotAllowedError):
        add_part(Store("first"), dataset, np.array([0, 1]), "part")


def test_a_part_keeps_its_annotations_and_stays_labelled_as_simulated(tmp_path):
    dataset = add_dataset(nx.path_graph("abcde"), simulated=True)
    (tmp_path / "kinds.csv").write_text("id,kind\na,x\nb,y\nc,z\nd,y\ne,x\n")
    attach_file(dataset, ROLE, tmp_path / "kinds.csv")
    part = add_part(WHOLE_STORE, dataset, np.array([1, 2, 4]), "part")
    assert annotated_network(WHOLE_STORE, part).attributes["kind"].tolist() == ["y", "z", "x"]
    assert part.manifest.simulated and part.network.edges.tolist() == [[0, 1]]
    with pytest.raises(InputError, match="No edge joins"):
        add_part(WHOLE_STORE, dataset, np.array([0, 2]), "apart")


def test_the_command_and_the_job_hold_only_the_results_that_are_chosen(walkscope):
    dataset = add_dataset(karate(), "club")
    for cut in (2, 6):
        Engine(WHOLE_STORE).result(Walktrap(cut=cut).on(dataset))
    listed = pd.read_csv(io.StringIO(walkscope("export", "club", "report", "--list")), dtype=str)
    cuts = listed[listed["result"].str.contains("cut=")]
    assert cuts["held"].tolist() == ["no", "yes"]

    def counts(graph):
        nodes = pd.DataFrame(values for _, values in graph.nodes(data=True))
        return len(nodes), nodes.filter(like="community").nunique().tolist()

    key = cuts["key"].iloc[0]
    assert counts(nx.parse_graphml(walkscope("export", "club", "graphml"))) == (34, [2, 6])
    assert counts(nx.parse_graphml(walkscope("export", "club", "graphml", "--only", key))) == (34, [2])
    action = PrepareExport(dataset=dataset.id, format="graphml", results=(key,), nodes="0,1,33")
    assert counts(nx.read_graphml(WHOLE_STORE.open(action.perform(Engine(WHOLE_STORE))).file())) == (3, [2])
    with pytest.raises(SystemExit, match="no stored result “gone”"):
        walkscope("export", "club", "graphml", "--only", "gone")
