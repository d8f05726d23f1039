"""Each specimen's measures against other sources, and experiments whose answer is known."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.cohorts.samples import brains
from walkscope import Cohort, GraphObject, InputError, WalkscopeWarning
from walkscope.cohorts.analyses.differences import GroupDifferences
from walkscope.cohorts.analyses.measures import SpecimenMeasures
from walkscope.cohorts.flows import Driving
from walkscope.generators.vessels import vessel_bed
from walkscope.network import Network, numbered_names
from walkscope.segments import Segments

TOPOLOGICAL = [
    "nodes",
    "edges",
    "pieces",
    "loops",
    "clustering",
    "modularity",
    "relaxation_time",
    "mixing",
    "search_time",
]


def of_graphs(graphs, groups=None, **options):
    return Cohort([GraphObject.from_networkx(graph, unweighted=True) for graph in graphs], groups, **options)


def measured(network, **options):
    return Cohort([GraphObject(network)]).measures(**options).iloc[0]


def tubes(positions, ends, lengths, radii, unit="µm"):
    segments = Segments(np.array(ends, np.int32), lengths=np.array(lengths, float), radii=np.array(radii, float))
    return Network.of_segments(
        numbered_names(len(positions)), segments, positions=np.array(positions, float), unit=unit
    )


def test_the_karate_club_has_its_known_measures():
    graph = nx.karate_club_graph()
    found = of_graphs([graph]).measures().iloc[0]
    search = GraphObject.from_networkx(graph, unweighted=True).centrality("gmfpt").mean()
    expected = {
        "nodes": 34,
        "edges": 78,
        "pieces": 1,
        "loops": len(nx.cycle_basis(graph)),
        "density": nx.density(graph),
    }
    expected |= {"clustering": nx.average_clustering(graph), "triangles": 45, "modularity": 0.4198}
    expected |= {"relaxation_time": 7.5602, "lcp_correlation": 0.756, "search_time": search}
    assert found[list(expected)].to_dict() == pytest.approx(expected, rel=1e-3)


def test_a_directed_specimen_has_the_share_of_each_motif():
    graph = nx.gnp_random_graph(20, 0.15, seed=1, directed=True)
    triads = {name: count for name, count in nx.triadic_census(graph).items() if name not in ("003", "012", "102")}
    with pytest.warns(WalkscopeWarning, match="heed the direction"):
        share = of_graphs([graph]).measures()["motif_38"].item()
    assert share == pytest.approx(triads["030T"] / sum(triads.values()))


def test_tubes_by_hand():
    """A stem, a doubled branch, and a branch that bends at a traced point."""
    positions = [(0, 0, 0), (4, 0, 0), (8, 3, 0), (8, 0, 0), (8, -3, 0)]
    network = tubes(positions, [(0, 1), (1, 2), (1, 2), (1, 3), (3, 4)], [4, 5, 6, 4, 3], [2, 1, 1, 1, 1])
    expected = {"total_length": 22, "volume": 34 * np.pi, "mean_radius": 26 / 22, "tortuosity": 22 / 19, "loops": 1}
    expected |= {"branch_points": 1, "end_points": 2, "length_density": 22 / 24, "end_density": 2 / 24}
    assert measured(network)[list(expected)].to_dict() == pytest.approx(expected)


def test_flow_through_a_straight_tube_is_poiseuilles():
    network = tubes([(x, 0, 0) for x in range(0, 50, 10)], [(0, 1), (1, 2), (2, 3), (3, 4)], [10] * 4, [2] * 4)
    flow = np.pi * 2**4 / (8 * 40)
    assert measured(network)[["flow", "transit_time"]].tolist() == pytest.approx([flow, np.pi * 4 * 40 / flow])


@pytest.mark.parametrize(("unit", "micrometres"), [("µm", 1), ("mm", 1000)])
def test_flow_is_in_a_laboratorys_units_and_enters_only_at_the_border(unit, micrometres):
    """The blind branch reaches farthest."""
    positions = np.array([(0, 0, 0), (50, 0, 0), (100, 0, 0), (50, 300, 0)]) / micrometres
    sizes = np.array([[50, 50, 300], [4, 4, 4]]) / micrometres
    network = tubes(positions, [(0, 1), (1, 2), (1, 3)], *sizes, unit)
    cut = replace(network, attributes=pd.DataFrame({"border": ["yes", "no", "yes", "no"]}, dtype=object))
    found = Cohort([GraphObject(cut)]).result(SpecimenMeasures(driving=Driving(pressure_drop=5, viscosity=2)))
    cubic_metres_a_second = np.pi * 4e-6**4 * 5 * 133.322 / (8 * 0.002 * 100e-6)
    expected = [cubic_metres_a_second * 1e12 * 60, np.pi * 4e-6**2 * 100e-6 / cubic_metres_a_second]
    assert found.with_units().loc[0, ["Flow (nl/min)", "Transit time (s)"]].tolist() == pytest.approx(expected, 1e-5)
    assert "5 mmHg and a viscosity of 2 cP" in found.methods()


@pytest.mark.filterwarnings("ignore::walkscope.errors.WalkscopeWarning")
def test_four_against_four_can_be_judged_only_on_a_few_measures():
    beds = [GraphObject(vessel_bed(30, narrowed_by=0.6 * (seed >= 4), seed=seed)) for seed in range(8)]
    cohort = Cohort(beds, ["control"] * 4 + ["narrowed"] * 4)
    (verdict,) = cohort.result(GroupDifferences()).verdicts()
    assert verdict.answer is None and "mean radius" in verdict.sentence
    few = cohort.compare(measures=["volume", "mean_radius", "loops"])
    assert few["q"][["volume", "mean_radius"]].tolist() == pytest.approx([2 / 70 * 3 / 2] * 2)
    pd.testing.assert_series_equal(few["p"], cohort.compare()["p"][few.index])
    with pytest.raises(InputError, match='no measure "colour"'):
        cohort.compare(measures=["colour"])


@pytest.mark.parametrize(("walk", "rate"), [("crawl", {"speed": 13}), ("diffusion", {"diffusivity": 2})])
def test_times_are_those_of_the_chosen_walk_in_one_unit(walk, rate):
    bed = vessel_bed(60)
    smaller = replace(bed.segments, lengths=bed.segments.lengths / 1000, radii=bed.segments.radii / 1000)
    in_mm = Network.of_segments(bed.names, smaller, positions=bed.positions / 1000, unit="mm")
    with pytest.warns(WalkscopeWarning, match="in mm, not in µm"):
        table = Cohort(map(GraphObject, [bed, bed, in_mm])).measures(walk, **rate).select_dtypes("number")
    assert table["relaxation_time"].iloc[0] == pytest.approx(GraphObject(bed).walk(walk, **rate).relaxation_time())
    assert {"mixing", "heterogeneity", "search_time", "flow", "volume_density"} <= set(table)
    np.testing.assert_allclose(table.iloc[2], table.iloc[0], rtol=1e-4)


def test_a_walk_that_the_specimens_cannot_take_is_refused():
    cohort = of_graphs([nx.path_graph(5)])
    with pytest.raises(InputError, match="needs lengths or coordinates"):
        cohort.measures("crawl")
    with pytest.raises(InputError, match="“steps” has no speed"):
        cohort.measures(speed=3)


def test_a_region_is_measured_like_its_own_network():
    whole = GraphObject(vessel_bed(80))
    core = whole.subnetwork(whole.nodes.query("region == 'core'").index)
    cohort = Cohort({"a": whole})
    found, alone = cohort.measures(by="region").loc["a", "core"], measured(core.network)
    assert found.drop("group").dropna().to_dict() == pytest.approx(alone.drop("group").to_dict())
    with pytest.raises(InputError, match='These do: "region"'):
        cohort.measures(by="lobe")


def test_narrowed_vessels_differ_in_radius_and_flow_and_not_in_topology():
    beds = [GraphObject(vessel_bed(100, narrowed_by=0.3 * (seed >= 7), seed=seed)) for seed in range(14)]
    cohort = Cohort(beds, ["control"] * 7 + ["narrowed"] * 7)
    tests, values = cohort.compare("narrowed", "control"), cohort.measures().set_index("group")
    assert set(tests.query("q <= 0.05").index) == {"mean_radius", "volume", "volume_density", "flow", "transit_time"}
    assert (tests.loc[TOPOLOGICAL, "q"] > 0.05).all()
    assert tests["mean narrowed"]["mean_radius"] / tests["mean control"]["mean_radius"] == pytest.approx(0.7, abs=0.05)

    centred = values[tests.index] - values[tests.index].median()  # or SciPy's rounding breaks true ties
    samples = [centred.loc[group].to_numpy() for group in ("narrowed", "control")]
    exact = stats.permutation_test(samples, lambda a, b, axis: a.mean(axis) - b.mean(axis), n_resamples=np.inf)
    np.testing.assert_allclose(tests["p"], exact.pvalue)
    pd.testing.assert_frame_equal(cohort.compare(), tests)


@pytest.mark.slow
def test_a_difference_that_size_alone_explains_is_said_to():
    def compared(sizes, rewired):
        graphs = [nx.connected_watts_strogatz_graph(n, 4, p, seed=n) for n, p in zip(sizes, rewired, strict=True)]
        return of_graphs(graphs, ["a"] * 5 + ["b"] * 5).compare()

    with pytest.warns(WalkscopeWarning, match="differ in size, which alone could explain.*mean search time"):
        larger = compared([*range(30, 40, 2), *range(60, 90, 6)], [0.2] * 10)
    assert larger.loc[["loops", "search_time", "nodes"], "follows"].tolist() == ["size", "size", ""]
    other_kind = compared([*range(40, 50, 2), *range(41, 51, 2)], [0.02] * 5 + [0.6] * 5)
    assert other_kind["p"]["clustering"] < 0.05
    assert not other_kind["follows"].any()


@pytest.mark.filterwarnings("ignore:The groups differ in density")
@pytest.mark.slow
def test_pairs_several_groups_and_small_groups():
    graphs = [nx.gnm_random_graph(15, edges + extra, seed=edges) for extra in (0, 1, 2) for edges in range(25, 55, 5)]
    cohort = of_graphs(graphs, np.repeat(["before", "during", "after"], 6), pairs=list(range(6)) * 3)
    assert cohort.compare("after", "before").loc["edges", ["difference", "p"]].tolist() == [2, 2 / 64]
    assert cohort.compare("after", "before", paired=False)["p"]["edges"] > 0.5
    assert cohort.compare()["p"]["edges"] == pytest.approx(6 / 6**6)

    few = of_graphs(graphs[:7], list("aaaabbb"))
    with pytest.warns(WalkscopeWarning, match="4 against 3 specimens, no p can be below 0.057"):
        assert few.result(GroupDifferences(groups=("a", "b"))).verdicts()[0].answer is None
    with pytest.raises(InputError, match='"b" has only one specimen'):
        of_graphs(graphs[:3], list("aab")).compare()


def test_edges_are_tested_signed_and_before_any_threshold():
    stack, groups = brains()
    stack -= 0.4
    edges = Cohort.read(stack, groups, density=0.2).differing_edges("control", "patient", 5)
    t = stats.ttest_ind(stack[:6, 0, 1:5], stack[6:, 0, 1:5]).statistic
    assert edges.set_index("target")["t"].to_dict() == pytest.approx(dict(zip("1234", t, strict=True)))
    assert edges[["component", "p"]].drop_duplicates().to_numpy().tolist() == [[1, pytest.approx(1 / 924)]]
    assert Cohort.read(stack, groups).differing_edges("patient", "control", 5).empty


def test_named_nodes_are_matched_whatever_their_order_and_lone_nodes():
    stack, groups = brains()
    stack[0, 11, :11] = stack[0, :11, 11] = 0
    graphs = [
        nx.relabel_nodes(nx.from_numpy_array(matrix - np.eye(12)), dict(enumerate("abcdefghijkl"))) for matrix in stack
    ]
    frames = [nx.to_pandas_edgelist(graph).sample(frac=1, random_state=seed) for seed, graph in enumerate(graphs)]
    nodes = Cohort(map(GraphObject.read, frames), groups).differing_nodes("patient", "control").sort_index()
    strengths = stack.sum(axis=1)
    np.testing.assert_allclose(nodes["difference"], strengths[6:].mean(axis=0) - strengths[:6].mean(axis=0))
    np.testing.assert_allclose(nodes["q"], stats.false_discovery_control(nodes["p"]))


def test_numbered_nodes_in_other_places_are_not_the_same_nodes():
    bed = vessel_bed(40)
    cohort = Cohort([GraphObject(replace(bed, positions=bed.positions + shift)) for shift in range(4)], list("aabb"))
    with pytest.raises(InputError, match="lie in different places"):
        cohort.differing_edges("a", "b")


def test_the_published_result_on_schizophrenia(shared):
    folder = shared / "cohorts" / "schizophrenia"
    groups = np.where(np.loadtxt(folder / "designMatrix.txt")[:, 0], "patient", "control")
    with pytest.warns(WalkscopeWarning, match="one-sided"):
        edges = Cohort.read(folder / "matrices.mat", groups=groups).differing_edges("control", "patient", threshold=3.1)
    assert (len(edges), len({*edges["source"], *edges["target"]}), edges["component"].max()) == (40, 29, 1)
    assert 0.03 < edges["p"][0] < 0.05
