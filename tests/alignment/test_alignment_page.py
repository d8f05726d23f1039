"""What the Alignment page makes of an uploaded biological matrix, without a browser."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from flask import Flask

from pages.alignment.choices import aligned
from pages.alignment.controls import say_meaning
from pages.kit.visit import Visit
from precompute.adding import attach_file
from tests.harness import add_dataset
from walkscope.alignment.analyses import role_for
from walkscope.errors import InputError
from walkscope.store.access import WHOLE_STORE


def test_a_matrix_needs_its_meaning_and_survives_a_swap(tmp_path):
    g, h = (add_dataset(nx.cycle_graph("abcd"), name) for name in "gh")
    pd.DataFrame(np.roll(np.eye(4), 1, axis=1), list("abcd"), list("abcd")).to_csv(tmp_path / "next.csv")
    attach_file(h, role_for(g), tmp_path / "next.csv")

    def partners(**state):
        with Flask("cache").app_context():
            pairs = aligned(Visit(WHOLE_STORE, state)).pairs
        return "".join(pairs.sort_values("source").target)

    with pytest.raises(InputError, match="similarities or costs"):
        partners(g=g.id, h=h.id)
    say_meaning.run(Visit(WHOLE_STORE, {"g": g.id, "h": h.id}), "similarities")
    assert partners(g=g.id, h=h.id) == "bcda"
    assert partners(g=h.id, h=g.id) == "dabc"
    other = add_dataset(nx.cycle_graph("abcd"), "in place of h")
    assert partners(g=g.id, h=other.id) == "bcda"
    assert partners(g=other.id, h=g.id) == "dabc"
