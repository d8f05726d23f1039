"""The order of the default steps, and those that are left out."""

import re
import shlex

import networkx as nx
import pytest

from precompute import costs
from precompute.pipeline import default_steps, precompute
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.walktrap import Leiden, Walktrap
from walkscope.figures.analyses import Thumbnail
from walkscope.generators.classics import karate
from walkscope.links.analyses.prediction import PredictedLinks
from walkscope.store.access import WHOLE_STORE
from walkscope.walk.analyses.spectrum import Eigenpairs


def titles_in_order(dataset):
    titles = []
    precompute(Engine(WHOLE_STORE, lambda title: titles.append(title) or (lambda fraction: None)), dataset)
    return titles


def test_a_slow_step_waits_for_every_quick_one_that_does_not_need_it(monkeypatch):
    for kind in {type(step) for step in default_steps()}:
        monkeypatch.setattr(kind, "is_quick", lambda self, context: not isinstance(self, Eigenpairs))
    titles = titles_in_order(add_dataset(karate()))
    place = titles.index
    assert max(place(each.title) for each in (Leiden, Walktrap, PredictedLinks)) < place(Eigenpairs.title)
    assert place(Eigenpairs.title) < place(Diffusion.title) < place(Thumbnail.title)
    assert len(titles) == len(set(titles))


@pytest.mark.parametrize("name", ["karate", "my club's $HOME"])
def test_a_costly_step_is_named_with_a_command_that_runs_it(walkscope, tmp_path, monkeypatch, name):
    monkeypatch.setattr(costs, "LEIDEN_EDGES", 77)
    monkeypatch.setenv("WALKSCOPE_WALKTRAP_MAX_BYTES", "1000")
    nx.write_edgelist(nx.karate_club_graph(), tmp_path / "club.txt", data=False)
    remarks = walkscope("add", tmp_path / "club.txt", "--name", name, remarks=True)
    leiden, walktrap = re.findall(r"Left out\. (.*)", remarks)
    assert leiden.startswith("Leiden communities: It runs unasked up to 77 edges, and this network has 78. To run it: ")
    assert walktrap.startswith("WalkTrap communities: It would need about")
    assert "To run it" not in walktrap

    leiden_result = Leiden().on(WHOLE_STORE.open(name))
    assert not Engine(WHOLE_STORE).has(leiden_result)
    walkscope(*shlex.split(leiden.partition("To run it: walkscope ")[2]))
    assert Engine(WHOLE_STORE).has(leiden_result)
    assert "Leiden communities:" not in walkscope("compute", name, remarks=True)
