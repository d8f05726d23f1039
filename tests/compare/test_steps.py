import networkx as nx
import numpy as np
import pytest

from benchmarks import paper_values
from precompute.actions.generating import Generate
from precompute.catalogue.generated import ENTRIES
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.compare.analyses import Comparison, MatchedNulls
from walkscope.errors import InputError, LimitError
from walkscope.generators.classics import karate
from walkscope.store.access import WHOLE_STORE


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
@pytest.mark.slow
def test_the_catalogue_states_each_networks_size(entry):
    network = entry.build({})
    assert (network.n_nodes, network.n_edges) == pytest.approx(entry.size, rel=1e-3)
    assert network.components.max() == 0


def test_a_comparison_names_the_dataset_that_does_not_suit():
    club, pair = add_dataset(karate(), "club"), add_dataset(nx.path_graph(2), "pair")
    with pytest.raises(InputError, match=r"“pair” cannot be compared.*at least 3 connected nodes"):
        Engine(WHOLE_STORE).result(Comparison().on(club, pair))
    with pytest.raises(InputError, match=r"“club” cannot be compared.*from 2 to 34"):
        Engine(WHOLE_STORE).result(Comparison(k=40).on(club))


def test_the_report_on_null_models_has_the_real_parameters():
    club, analysis = add_dataset(karate()), MatchedNulls(k=3, nulls=4, seed=7)
    result = Engine(WHOLE_STORE).result(analysis.on(club))
    assert "4 connected networks (seeds from 7)" in result.methods()
    assert result.table()[["Nodes", "Edges", "k"]].to_numpy().tolist() == [[34, 78, 3]] * 4
    dots = next(iter(result.figures().values())).data[1]
    assert list(dots.y[-4:]) == pytest.approx(result.value.nulls["rewired"].runs.cheeger)


def test_generating_is_refused_before_it_is_queued():
    with pytest.raises(LimitError, match="at most"):
        Generate(model="hvor", nodes=10**9).check(WHOLE_STORE)
    with pytest.raises(InputError, match="no such model"):
        Generate(model="lattice", nodes=100).check(WHOLE_STORE)


@pytest.mark.parametrize(
    ("values", "verdict"), [([3, 4], "Agrees for every seed"), ([1.5, 4], "On average only"), ([0.5, 2], "Differs")]
)
def test_the_page_of_paper_values_says_where_we_differ(values, verdict):
    assert verdict in paper_values._verdict({"polar": np.array(values), "even": np.array([1, 2])}, ["polar"], ["even"])
